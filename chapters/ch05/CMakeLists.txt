workbook_exercise(host_uniform TITLE "cuRAND's host API" POINTS 10 CHECKS hazards speed)
workbook_exercise(random_walk TITLE "A generator for each thread" POINTS 10 CHECKS hazards speed)
workbook_exercise(philox_uniform TITLE "Jumping to any draw" POINTS 10 CHECKS hazards speed)
workbook_exercise(monte_carlo_pi TITLE "Samples that are never stored" POINTS 10 CHECKS hazards technique speed)
