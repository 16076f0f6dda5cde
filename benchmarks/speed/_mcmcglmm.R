# Rscript _mcmcglmm.R FOLDER ITERATIONS: one chain. Prints its seconds, the slope's median and its effective sample size.
suppressMessages(library(MCMCglmm))
arguments <- commandArgs(TRUE)
setwd(arguments[1])
iterations <- as.integer(arguments[2])
data <- read.csv("data.csv", stringsAsFactors = TRUE)[c("x", "y", "area")]
data$descent <- data$contact <- data$region <- factor(seq_len(nrow(data)))
data$x <- data$x - mean(data$x)
precision <- function(name) {
  inverse <- solve(as.matrix(read.table(paste0(name, ".txt"))))
  dimnames(inverse) <- list(levels(data$descent), levels(data$descent))
  as(Matrix(inverse, sparse = TRUE), "generalMatrix")
}
set.seed(1)
scale <- list(V = 1, nu = 3, alpha.mu = 0, alpha.V = 1)
prior <- list(B = list(mu = c(0, 0), V = diag(c(9, 16))), R = list(V = 1, fix = 1), G = rep(list(scale), 5))
seconds <- system.time(
  fit <- MCMCglmm(y ~ x, random = ~ descent + contact + region + area + us(x):area, data = data, prior = prior,
                  ginverse = sapply(c("descent", "contact", "region"), precision, simplify = FALSE),
                  family = "categorical", slice = TRUE,
                  nitt = iterations, burnin = iterations %/% 10, thin = 1, verbose = FALSE)
)[["elapsed"]]
# MCMCglmm must have a residual variance. This is the usual correction for it.
slope <- fit$Sol[, "x"] / sqrt(1 + (16 * sqrt(3) / (15 * pi))^2)
cat(seconds, median(slope), effectiveSize(slope), "\n")
