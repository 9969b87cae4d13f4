workbook_exercise(histogram TITLE "Private copies of the bins" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(scan TITLE "Running sums in several launches" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(compact TITLE "Keep some values, in order" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(fast_scan TITLE "Running sums in one pass" POINTS 10 CHECKS hazards technique speed)
