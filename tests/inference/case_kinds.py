"""How each kind of case is put to the package. docs/methods.md describes the format.

A kind maps its inputs to outputs that are computed only when asked for, because a case may leave
out the inputs that its expected outputs do not need.
"""

import math
import statistics
from collections import Counter

import bayeslab
from bayeslab import Beta, Dirichlet, Gamma, Normal, NormalInverseGamma, bayes_rule
from bayeslab.inference import classical, plans
from bayeslab.inference.arms import comparison as arms
from bayeslab.inference.observations import Events, Readings, Serials, Trials
from bayeslab.inference.regression import penalised_map


def pick(inputs, *names):
    return {name: inputs[name] for name in names}


def finite_or_none(value):
    return None if value == math.inf else value


def shared_outputs(belief, i):
    def hdi():
        return belief.hdi(i["level"]) or (None, None)

    return {
        "mean": lambda: belief.mean,
        "sd": lambda: finite_or_none(belief.sd),
        "median": lambda: belief.median,
        "mode": lambda: belief.mode,
        "low": lambda: belief.interval(i["level"])[0],
        "high": lambda: belief.interval(i["level"])[1],
        "hdi_low": lambda: hdi()[0],
        "hdi_high": lambda: hdi()[1],
        "above": lambda: belief.prob_above(i["threshold"]),
        "below": lambda: belief.prob_below(i["threshold"]),
    }


def summary(i):
    """Count, mean and sd of the readings, whether given as values or as a summary."""
    if "values" not in i:
        count = i.get("count", 0)
        return count, i["sample_mean"] if count else 0, i.get("sample_sd", 0)
    values = i["values"]
    mean = statistics.mean(values) if values else 0
    return len(values), mean, statistics.stdev(values) if len(values) > 1 else 0


def beta_data(i):
    return {"successes": i.get("successes", 0), "trials": i.get("trials", 0)}


def beta_posterior(i):
    return Beta(i["alpha"], i["beta"]).update(**beta_data(i))


def hypotheses(i):
    beliefs = bayes_rule(i["priors"], i["likelihoods"])
    return {"posteriors": lambda: beliefs.posteriors, "evidence": lambda: beliefs.evidence}


def beta_binomial(i):
    posterior = beta_posterior(i)
    return shared_outputs(posterior, i) | {
        "predictive": lambda: posterior.predictive(i["future_trials"]).pmf(i["future_successes"]),
        "log_evidence": lambda: Beta(i["alpha"], i["beta"]).log_evidence(**beta_data(i)),
    }


def gamma_poisson(i):
    prior = Gamma(i["shape"], i["rate"])
    posterior = prior.update(events=i.get("events", 0), exposure=i.get("exposure", 0))
    return shared_outputs(posterior, i) | {
        "predictive": lambda: posterior.predictive(i["future_exposure"]).pmf(i["future_events"])
    }


def gamma_exponential(i):
    prior = Gamma(i["shape"], i["rate"])
    posterior = prior.update(events=i.get("count", 0), exposure=i.get("total", 0))
    return shared_outputs(posterior, i) | {
        "predictive_above": lambda: posterior.waiting_time().prob_above(i["future_wait"])
    }


def normal_known_sd(i):
    count, mean, _ = summary(i)
    prior = Normal(i["prior_mean"], i["prior_sd"])
    posterior = prior.update(count=count, sample_mean=mean, noise_sd=i["noise_sd"])
    return shared_outputs(posterior, i) | {
        "predictive_sd": lambda: posterior.predictive(noise_sd=i["noise_sd"]).sd
    }


def normal_unknown_sd(i):
    count, mean, sd = summary(i)
    prior = NormalInverseGamma(i["prior_mean"], i["prior_count"], i["shape"], i["scale"])
    posterior = prior.update(count=count, sample_mean=mean, sample_sd=sd)
    return shared_outputs(posterior.marginal, i) | {
        "variance_mean": lambda: (
            posterior.scale / (posterior.shape - 1) if posterior.shape > 1 else None
        ),
        "predictive_low": lambda: posterior.predictive().interval(i["level"])[0],
        "predictive_high": lambda: posterior.predictive().interval(i["level"])[1],
    }


def dirichlet_multinomial(i):
    posterior = Dirichlet(tuple(i["alphas"])).update(counts=i["counts"])

    def ends(side):
        return [posterior.marginal(j).interval(i["level"])[side] for j in range(len(i["alphas"]))]

    return {"means": lambda: posterior.means, "lows": lambda: ends(0), "highs": lambda: ends(1)}


def beta_from_range(i):
    prior = Beta.from_range(**pick(i, "low", "high", "level"))
    return {"alpha": lambda: prior.alpha, "beta": lambda: prior.beta}


def bayes_factor(i):
    prior, data = Beta(i["alpha"], i["beta"]), pick(i, "successes", "trials", "null_rate")
    return {"log_bf10": lambda: classical.log_bayes_factor(prior, **data)}


def confidence_interval(i):
    low, high = classical.confidence_interval(**pick(i, "method", "successes", "trials", "level"))
    return {"low": lambda: low, "high": lambda: high}


def coverage(i):
    rule = Beta(i["alpha"], i["beta"]) if i["method"] == "credible" else i["method"]
    return {"coverage": lambda: classical.coverage(rule, **pick(i, "trials", "true_rate", "level"))}


def penalised_regression(i):
    problem = pick(i, "x", "y", "noise_sd", "prior", "prior_scale")
    return {"coefficients": lambda: penalised_map(**problem)}


def ab_rates(i):
    posteriors = [beta_posterior(arm) for arm in i["arms"]]

    def quantile(contrast, side):
        p = 0.5 + side * i["level"] / 2 if side else 0.5
        return contrast(*posteriors[:2]).quantile([p])[0]

    return {
        "best": lambda: arms.compare(posteriors).best,
        "loss": lambda: arms.compare(posteriors).loss,
        "difference_low": lambda: quantile(arms.difference, -1),
        "difference_high": lambda: quantile(arms.difference, 1),
        "lift_low": lambda: quantile(arms.lift, -1),
        "lift_median": lambda: quantile(arms.lift, 0),
        "lift_high": lambda: quantile(arms.lift, 1),
    }


def acceptance(i):
    plan = pick(i, "sample_size", "accept_up_to")
    if "lot_size" in i:
        lot = pick(i, "lot_size", "lot_defects")
        return {"accept": lambda: plans.lot_acceptance(**plan, **lot)}
    return {"accept": lambda: plans.acceptance(**plan, defect_rate=i["defect_rate"])}


def sampling_plan(i):
    plan = plans.smallest_plan(**pick(i, "good_rate", "producer_risk", "bad_rate", "consumer_risk"))
    return {"sample_size": lambda: plan.sample_size, "accept_up_to": lambda: plan.accept_up_to}


FAMILIES = {
    "points": bayeslab.Points,
    "bars": bayeslab.Bars,
    "outline": bayeslab.Outline,
    "uniform": bayeslab.Uniform,
    "triangle": bayeslab.Triangle,
    "beta": Beta,
    "gamma": Gamma,
    "normal": Normal,
    "student": bayeslab.StudentT,
    "laplace": bayeslab.Laplace,
    "lognormal": bayeslab.LogNormal,
    "mixture": lambda parts, weights: bayeslab.Mixture([prior_of(p) for p in parts], weights),
}
DATA = {
    "binomial": Trials,
    "poisson": Events,
    "normal": lambda count, sample_mean, noise_sd: Readings(count, sample_mean, 0, noise_sd),
    "serial": Serials,
}


def prior_of(stated):
    fields = dict(stated)
    family, floor, ceiling = (fields.pop(name, None) for name in ("family", "floor", "ceiling"))
    return FAMILIES[family](**fields).between(
        -math.inf if floor is None else floor, math.inf if ceiling is None else ceiling
    )


def any_prior(i):
    data = dict(i["data"])
    prior, seen = prior_of(i["prior"]), DATA[data.pop("kind")](**data)
    posterior = seen.posterior(prior)

    def posteriors():
        """In the order given. A value that is listed twice shares its chance by its weights."""
        chances, totals = dict(zip(*posterior.atoms, strict=True)), Counter()
        listed = list(zip(i["prior"]["values"], i["prior"]["weights"], strict=True))
        for value, weight in listed:
            totals[value] += weight
        return [chances.get(x, 0) * weight / (totals[x] or 1) for x, weight in listed]

    return shared_outputs(posterior, i) | {
        "log_evidence": lambda: seen.log_evidence(prior),
        "posteriors": posteriors,
    }


def group_outputs(pooled, i):
    return {
        "means": lambda: pooled.means,
        "first_range": lambda: pooled.posteriors[0].interval(i["level"]),
        "last_range": lambda: pooled.posteriors[-1].interval(i["level"]),
        "overall_mean": lambda: pooled.centre.mean,
    }


def pooled_rates(i):
    return group_outputs(bayeslab.pool_rates(i["successes"], i["trials"]), i)


def pooled_means(i):
    if "groups" not in i:
        return group_outputs(bayeslab.pool_means(i["estimates"], i["errors"]), i)
    groups = i["groups"]
    sds = [statistics.stdev(each) if len(each) > 1 else 0 for each in groups]
    counts, means = [*map(len, groups)], [*map(statistics.fmean, groups)]
    return group_outputs(bayeslab.pool_readings(counts, means, sds), i)


def line(i):
    fitted = bayeslab.fit_line(i["x"], i["y"])
    return {
        "slope": lambda: fitted.slope.median,
        "slope_range": lambda: fitted.slope.interval(i["level"]),
        "predictive_range": lambda: fitted.forecast(i["at"]).interval(i["level"]),
    }


def capability(i):
    figures = pick(i, "count", "sample_mean", "sample_sd")
    found = bayeslab.capability(**figures, lower=i.get("lower"), upper=i.get("upper"))
    return {
        "outside": lambda: found.outside,
        "capable": lambda: found.cpk.prob_above(i["target"]),
        "sd_range": lambda: found.sd.interval(i["level"]),
    }


KINDS = {
    "bayes_rule": hypotheses,
    "beta_binomial": beta_binomial,
    "gamma_poisson": gamma_poisson,
    "gamma_exponential": gamma_exponential,
    "normal_known_sd": normal_known_sd,
    "normal_unknown_sd": normal_unknown_sd,
    "dirichlet_multinomial": dirichlet_multinomial,
    "beta_from_range": beta_from_range,
    "bayes_factor": bayes_factor,
    "confidence_interval": confidence_interval,
    "coverage": coverage,
    "penalised_regression": penalised_regression,
    "ab_rates": ab_rates,
    "any_prior": any_prior,
    "pooled_rates": pooled_rates,
    "pooled_means": pooled_means,
    "line": line,
    "capability": capability,
    "acceptance": acceptance,
    "sampling_plan": sampling_plan,
}
