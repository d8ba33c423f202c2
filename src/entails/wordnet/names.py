"""The names of the similarity measures. Each is the function of that name in `measures`."""

MEASURE_NAMES = ("path", "lch", "wup", "res", "lin", "jcn", "pirro-seco")
