# gnuplot -c scatter.gnuplot CARD, in book/results/profile
set terminal svg size 520,480 font "sans-serif,14" background "white"
set output ARG1.".svg"
set datafile separator comma
set title ARG1 noenhanced
set logscale xy
set xrange [1e-3:1e2]
set yrange [1e-3:1e2]
set xlabel "Measured, in ms"
set ylabel "Estimated, in ms"
set key top left Left reverse
set grid
plot x linecolor "gray30" title "equal", \
     2 * x linecolor "gray50" dashtype 2 title "a factor of two", \
     x / 2 linecolor "gray50" dashtype 2 notitle, \
     ARG1.".csv" using (1e3 * column("measured_seconds")):(1e3 * column("estimated_seconds")) \
       pointtype 7 pointsize 0.6 linecolor "#0072b2" title "a kernel"
