// Package ch09 checks the exercises of chapter 09, on Gaussian fields.
package ch09

import "github.com/cribbook/crib/pkg/check"

// Exercises lists the chapter's code exercises, in order.
var Exercises = []check.Checker{GridTimes, GridLogDet, SurveyLogLikelihood, HeldOutScore, ShrinkLogRatio, FieldStep}

// library holds the products, likelihoods and samplers that the exercises ask for.
var library = []string{"field", "mcmc"}

const trials = 30
