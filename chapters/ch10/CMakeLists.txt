workbook_needs_architecture(80)  # the first with cp.async, and with mma.sync of 16 by 8 by 16
workbook_shared_problems(matmul attention)
workbook_exercise(mma_matmul TITLE "Fragments by hand" POINTS 10 SHARED_KB 99 CHECKS hazards technique speed)
workbook_exercise(attention TITLE "Scores that are never stored" POINTS 10 SHARED_KB 99 CHECKS hazards technique speed)
workbook_exercise(fast_attention TITLE "Attention on tensor cores" POINTS 10 SHARED_KB 99 CHECKS hazards technique speed)
