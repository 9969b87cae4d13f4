workbook_needs_architecture(70)  # the first with tensor cores
workbook_exercise(matmul TITLE "A warp for each tile" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(half_gram TITLE "Staged tiles, any shape" POINTS 10 CHECKS hazards technique speed)
