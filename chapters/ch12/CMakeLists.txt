workbook_exercise(gpt2_step TITLE "GPT-2, one token at a time" POINTS 30 CHECKS hazards speed)
