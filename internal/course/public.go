package course

const withheldWord = "withheld"
