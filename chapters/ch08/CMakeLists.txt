workbook_shared_problems(softmax)
workbook_exercise(softmax TITLE "Three steps in one kernel" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(fast_softmax TITLE "Rows that stay on the chip" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(streamed_scramble TITLE "Overlapping copies and kernels" POINTS 10 CHECKS hazards technique speed)
