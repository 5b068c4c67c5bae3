# Writes expected.json from synthetic.csv. Run it in this folder: Rscript expected.R
d <- read.csv("synthetic.csv")
d$id <- factor(seq_len(nrow(d)))
for (name in c("skill", "sex", "gaming")) d[[name]] <- factor(d[[name]])
d$mean <- rowMeans(d[c("y1", "y2", "y3")])
long <- reshape(d, direction = "long", varying = c("y1", "y2", "y3"), v.names = "y", timevar = "w")
long$w <- factor(long$w)
packages <- c("base", "afex", "car", "mvtnorm", "psych", "rstatix")
out <- list(versions = sapply(packages, function(p) format(packageVersion(p)), simplify = FALSE))

items <- na.omit(d[paste0("q", 1:6)])
a <- psych::alpha(items, warnings = FALSE)
out$reliability <- list(nrow(items), a$total$raw_alpha, a$alpha.drop$raw_alpha, a$item.stats$r.drop)

t <- t.test(d$q1)
out$summary <- c(t$parameter + 1, t$estimate, sd(d$q1, na.rm = TRUE), diff(t$conf.int) / 2)

r <- cor.test(d$q1, d$q2)
rho <- cor.test(d$q1, d$q2, method = "spearman", exact = FALSE)
out$correlation <- c(r$parameter + 2, r$estimate, r$p.value, rho$estimate, rho$p.value)

paired <- function(x, y) {
  t <- t.test(x, y, paired = TRUE)
  w <- suppressWarnings(wilcox.test(x, y, paired = TRUE))
  against <- suppressWarnings(wilcox.test(y, x, paired = TRUE))$statistic
  c(t$parameter + 1, t$estimate, t$statistic, t$p.value, t$statistic / sqrt(t$parameter + 1),
    w$statistic, w$p.value, (w$statistic - against) / (w$statistic + against))
}
out$paired <- list("q1 q2" = paired(d$q1, d$q2), "after before" = paired(d$after, d$before))
out$holm <- na.omit(c(pairwise.t.test(long$y, long$w, paired = TRUE)$p.value))

# Every cell of skill by sex is filled: type III.
fit <- afex::aov_ez("id", "y", long, between = c("skill", "sex"), within = "w", type = 3)
plain <- anova(fit, correction = "none", es = "pes")
corrected <- anova(fit, correction = "GG", es = "ges")
out$full <- lapply(setNames(nm = rownames(plain)), function(e) {
  c(unlist(plain[e, c("num Df", "den Df", "F", "Pr(>F)")]),
    if (grepl("w", e)) corrected[e, "Pr(>F)"] else NA, plain[e, "pes"], corrected[e, "ges"])
})
s <- summary(fit)
out$sphericity <- c(s$pval.adjustments["w", "GG eps"], s$sphericity.tests["w", ])

# Skill by gaming has empty cells: type II, which is each factor entered after the other.
entered <- function(model) {
  rows <- do.call(rbind, lapply(summary(aov(model, long)), function(stratum) {
    table <- stratum[[1]]
    cbind(table[1], error_df = tail(table$Df, 1), table[4:5])[-nrow(table), ]
  }))
  setNames(split(as.matrix(rows), row(rows)), trimws(sub(".*\\.", "", rownames(rows))))
}
gaming_last <- entered(y ~ skill * gaming * w + Error(id / w))
skill_last <- entered(y ~ gaming * skill * w + Error(id / w))
out$sparse <- modifyList(gaming_last, skill_last[c("skill", "skill:w")])

# Gabriel's statistic is referred to the largest of three uncorrelated t variables.
cells <- lm(mean ~ skill * gaming, d)
groups <- split(d$mean, d$skill)
howell <- rstatix::games_howell_test(d, mean ~ skill, detailed = TRUE)
set.seed(1)
out$post_hoc <- lapply(1:3, function(i) {
  x <- groups[[howell$group1[i]]]
  y <- groups[[howell$group2[i]]]
  m <- abs(mean(x) - mean(y)) / sigma(cells) / sum(1 / sqrt(2 * c(length(x), length(y))))
  inside <- mvtnorm::pmvt(rep(-m, 3), rep(m, 3), df = cells$df.residual, corr = diag(3),
                          algorithm = mvtnorm::GenzBretz(1e7, 1e-7))
  pair <- droplevels(d[d$skill %in% c(howell$group1[i], howell$group2[i]), ])
  g <- rstatix::cohens_d(pair, mean ~ skill, var.equal = TRUE, hedges.correction = TRUE)$effsize
  c(-howell$estimate[i], g, 1 - inside,
    ptukey(howell$statistic[i] * sqrt(2), 3, howell$df[i], lower.tail = FALSE))
})
jsonlite::write_json(out, "expected.json", digits = I(10), auto_unbox = TRUE, na = "null", pretty = TRUE)
