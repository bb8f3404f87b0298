data {
  int K;
  int N;
  vector[N] y;
}
transformed data {
  vector[N - K] now = y[K + 1:N];
  matrix[N - K, K] past;
  for (k in 1:K) {
    past[:, k] = y[K + 1 - k:N - k];
  }
}
parameters {
  real alpha;
  vector[K] beta;
  real<lower=0> sigma;
}
model {
  alpha ~ normal(0, 10);
  beta ~ normal(0, 10);
  sigma ~ cauchy(0, 2.5);
  now ~ normal_id_glm(past, alpha, beta, sigma);
}
