workbook_needs_architecture(90a)  # only Hopper has wgmma
workbook_shared_problems(softmax matmul attention)
workbook_exercise(tma_transpose TITLE "Tensor copies" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(cluster_softmax TITLE "A row in a cluster" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(hopper_matmul TITLE "A producer and its consumers" POINTS 10 CHECKS hazards technique speed)
workbook_exercise(hopper_attention TITLE "Attention with wgmma (optional)" POINTS 0 CHECKS hazards technique speed)
