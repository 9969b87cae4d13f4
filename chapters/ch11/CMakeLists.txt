workbook_needs_architecture(80)  # for the tuned int4_matvec
workbook_exercise(layer_norm TITLE "Normalise each row" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(layer_norm_backward TITLE "A backward pass" POINTS 10 CHECKS hazards speed)
workbook_exercise(int4_matvec TITLE "Four bits for a weight" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(decode_attention TITLE "One query, a long cache" POINTS 10 CHECKS hazards technique speed)
