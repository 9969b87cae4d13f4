workbook_exercise(smooth TITLE "A tile and its halo" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(convolve TITLE "Any weights, in two dimensions" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(heat TITLE "Step after step" POINTS 10 CHECKS hazards speed)
