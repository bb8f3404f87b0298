package dataset

// EightSchools returns the effect of coaching on a test score, as estimated in
// each of eight schools, and the standard error of each estimate.
//
// The sixteen numbers are the published results of Rubin (1981), as rounded by
// Gelman and others in Bayesian Data Analysis.
func EightSchools() (effects, standardErrors []float64) {
	return []float64{28, 8, -3, 7, -1, 1, 18, 12}, []float64{15, 10, 16, 11, 9, 11, 10, 18}
}
