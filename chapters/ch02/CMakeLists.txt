workbook_exercise(vector_add TITLE "One thread per element" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(grid_stride_add TITLE "Any grid, any size" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(fast_add TITLE "Sixteen bytes at a time" POINTS 10 CHECKS hazards technique speed)
