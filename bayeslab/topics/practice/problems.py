"""Practice problems. The package computes every answer; a seed picks the numbers."""

from collections.abc import Callable, Mapping

from bayeslab.core.formats import exact_percent, listed
from bayeslab.core.formulas import formula
from bayeslab.inference.arms import compare
from bayeslab.inference.classical import confidence_interval
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.hypotheses import bayes_rule
from bayeslab.topics.practice import further
from bayeslab.topics.practice.marking import Part, Pick
from bayeslab.topics.practice.problem import Numbers, Problem, divided, link_query, short

FAMILIES = ("Beta", "Gamma", "Normal", "Dirichlet")
_FLAT = Beta(1, 1)


def _spam(numbers: Numbers) -> Problem:
    prior, hit, false = (
        numbers.pick(0.3, 0.1, 0.2, 0.4, 0.5),
        numbers.pick(0.8, 0.6, 0.7, 0.9),
        numbers.pick(0.1, 0.02, 0.05, 0.15, 0.2),
    )
    beliefs = bayes_rule([prior, 1 - prior], [[hit, false]])
    both, word = short(prior * hit), short(beliefs.evidence)
    part = Part(
        "The chance that it is spam",
        beliefs.posteriors[0],
        without_prior=[hit, hit / (hit + false)],
    )
    return Problem(
        f"{exact_percent(prior)} of your email is spam. The word “free” is in {exact_percent(hit)}"
        f" of spam and {exact_percent(false)} of the rest. An email has the word.",
        [part],
        "Imagine 1,000 emails. How many have the word, and how many of those are spam?",
        [
            "Spam with the word: "
            + formula(r"\prior{#1} \times \likelihood{#2} = #3.", prior, hit, both),
            "All email with the word: "
            + formula(r"#1 + #2 \times #3 = #4.", both, short(1 - prior), false, word),
            "Divide: "
            + formula(
                r"\posterior{P(\text{spam} \mid \text{word})} = \frac{#1}{#2} = #3.",
                *(both, word, part.written),
            ),
        ],
        "bayes_theorem",
        link_query(story="spam", prevalence=prior, sensitivity=hit, false_positive=false),
    )


def _families(numbers: Numbers) -> Problem:
    parts = [
        Pick(numbers.pick("A click rate", "The share of seeds that sprout", "A pass rate"), "Beta"),
        Pick(numbers.pick("Calls an hour", "Typos a page", "Goals a match"), "Gamma"),
        Pick(
            numbers.pick(
                "A mean weight, with known variance", "A mean height, with known variance"
            ),
            "Normal",
        ),
    ]
    turn = numbers.whole(0, 0, 2)
    return Problem(
        "Choose the conjugate prior for each unknown.",
        parts[turn:] + parts[:turn],
        "What values can the unknown take: 0 to 1, anything positive, or anything at all?",
        [
            f"{parts[0].label} lies between 0 and 1 and has a binomial likelihood: Beta.",
            f"{parts[1].label} is a positive rate with a Poisson likelihood: Gamma.",
            f"{parts[2].label}, has a normal likelihood: Normal.",
        ],
        "conjugate_models",
        link_query(),
    )


def _peaks(numbers: Numbers) -> Problem:
    trials = numbers.pick(100, 20, 40, 50)
    successes = numbers.whole(30, 2, trials - 2)
    priors = [Beta(1, 1), Beta(5, 5), Beta(1, 9), Beta(9, 1)]
    posteriors = [prior.update(successes=successes, trials=trials) for prior in priors]
    mle = Part("MLE", successes / trials)
    peaks = [
        Part(
            f"MAP under {prior.notation()}",
            posterior.mode or 0.0,
            without_prior=[] if prior == _FLAT else [mle.answer],
        )
        for prior, posterior in zip(priors, posteriors, strict=True)
    ]
    return Problem(
        f"You see {successes} successes in {trials} trials. Find the MLE, and the MAP under each"
        " prior.",
        [mle, *peaks],
        "Add the successes to α and the failures to β. The peak is at "
        + formula(r"\frac{\alpha - 1}{\alpha + \beta - 2}."),
        [
            f"MLE: {divided(successes, trials, mle)}.",
            *(
                f"{prior.notation()} becomes {p.notation()}: "
                f"{divided(p.alpha - 1, p.worth - 2, peak)}."
                for prior, p, peak in zip(priors, posteriors, peaks, strict=True)
            ),
            "The flat prior gives the MLE. Each other prior pulls the peak its own way.",
        ],
        "map_vs_mle",
        link_query(successes=successes, trials=trials, alpha=5, beta=5),
    )


def _days(numbers: Numbers) -> Problem:
    buyers = [numbers.whole(classic, 1, 8) for classic in (3, 5, 4)]
    posterior = _FLAT.update(successes=sum(buyers), trials=30)
    mean = Part("The posterior mean", posterior.mean, without_prior=[sum(buyers) / 30])
    low, high = map(Part, ("Low end of the 95% interval", "High end"), posterior.interval(0.95))
    return Problem(
        f"On three days, {listed([str(n) for n in buyers])} of 10 visitors buy. Start from a flat"
        " prior.",
        [mean, low, high],
        "Only the totals matter. The interval has no simple formula: read it off the page.",
        [
            (
                f"In all, {sum(buyers)} buy and {30 - sum(buyers)} do not, so Beta(1, 1) becomes"
                f" {posterior.notation()}."
            ),
            f"Its mean is {divided(posterior.alpha, 32, mean)}.",
            f"Cutting 2.5% from each tail leaves {low.written} to {high.written}.",
        ],
        "sequential_updates",
        link_query(
            source="entered", entered=" ".join(f"{n}/10" for n in buyers), step=3, story="buyers"
        ),
    )


def _wald(numbers: Numbers) -> Problem:
    trials = numbers.pick(50, 25, 40, 100)
    heads = numbers.whole(30, trials // 4, 3 * trials // 4)
    ends = confidence_interval("wald", successes=heads, trials=trials, level=0.95)
    low, high = map(Part, ("Low end of the 95% Wald interval", "High end"), ends)
    posterior, rate = _FLAT.update(successes=heads, trials=trials), heads / trials
    mean = Part("Posterior mean, from a flat prior", posterior.mean, without_prior=[rate])
    return Problem(
        f"A coin lands heads {heads} times in {trials} flips.",
        [low, high, mean],
        "For a share p of n flips, Wald is "
        + formula(r"p \pm 1.96 \sqrt{\frac{p (1 - p)}{n}}.")
        + " That share ignores the prior: a flat one adds one head and one tail.",
        [
            formula(
                r"#1 \pm 1.96 \sqrt{\frac{#1 \times #2}{#3}}", short(rate), short(1 - rate), trials
            )
            + f" gives {low.written} to {high.written}.",
            f"The posterior mean is {divided(heads + 1, trials + 2, mean)}.",
        ],
        "frequentist_vs_bayesian",
        link_query(successes=heads, trials=trials),
    )


def _worth(numbers: Numbers) -> Problem:
    guess, worth, successes = (
        numbers.pick(0.2, 0.3, 0.4, 0.6, 0.7),
        numbers.pick(20, 10, 30, 50),
        numbers.whole(7, 1, 9),
    )
    prior = Beta.from_guess(guess, worth=worth)
    posterior = prior.update(successes=successes, trials=10)
    mean = Part("The posterior mean", posterior.mean, without_prior=[successes / 10])
    return Problem(
        f"Your best guess is {exact_percent(guess)}, worth {worth} flips. Then you see {successes}"
        " heads in 10.",
        [
            Part("α of your prior", prior.alpha, share=False),
            Part("β of your prior", prior.beta, share=False),
            mean,
        ],
        f"Treat the prior as {worth} flips that you have already seen.",
        [
            formula(r"\alpha = #1 \times #2", guess, worth)
            + f" and β is the rest, so the prior is {prior.notation()}.",
            (
                f"The posterior is {posterior.notation()}, with mean "
                f"{divided(posterior.alpha, worth + 10, mean)}."
            ),
        ],
        "prior_gallery",
        link_query(alpha=prior.alpha, beta=prior.beta, successes=successes, trials=10),
    )


def _calls(numbers: Numbers) -> Problem:
    shape, hours = numbers.pick(10, 4, 6, 8), numbers.pick(5, 3, 4, 9)
    calls = numbers.whole(55, 4 * hours, 14 * hours)
    posterior = Gamma(shape, 1).update(events=calls, exposure=hours)
    label = "The posterior mean, in calls an hour"
    mean = Part(label, posterior.mean, share=False, without_prior=[calls / hours])
    return Problem(
        f"Your prior for calls an hour is Gamma({shape}, 1). You count {calls} calls in {hours}"
        " hours.",
        [mean],
        "The calls an hour that you saw ignore the prior. Add the calls to its shape and the hours"
        " to its rate. The mean is " + formula(r"\frac{\text{shape}}{\text{rate}}."),
        [
            f"The posterior is {posterior.notation()}, with mean "
            f"{divided(shape + calls, hours + 1, mean)}."
        ],
        "conjugate_models",
        link_query(
            model="poisson",
            story="calls",
            rate_guess=shape,
            rate_worth=1,
            events=calls,
            exposure=hours,
        ),
    )


def _ab(numbers: Numbers) -> Problem:
    visitors = numbers.pick(200, 100, 400)
    a = numbers.whole(20, 12, 30)
    b = a + numbers.whole(9, 2, 12)
    arms = [_FLAT.update(successes=n, trials=visitors) for n in (a, b)]
    mean = Part("The posterior mean of B", arms[1].mean, without_prior=[b / visitors])
    best = Part("The chance that B is better", compare(arms).best[1])
    return Problem(
        f"A converts {a} of {visitors} visitors, and B {b} of {visitors}. Both start from a flat"
        " prior.",
        [mean, best],
        "The share who converted ignores the prior: the mean is "
        + formula(r"\frac{\text{conversions} + \prior{1}}{\text{visitors} + \prior{2}}.")
        + " The chance is an integral: read it off the page.",
        [
            f"A is {arms[0].notation()} and B is {arms[1].notation()}, with mean {mean.written}.",
            f"Summing over every pair of rates in which B's is higher gives {best.written}.",
        ],
        "ab_test",
        link_query(a_successes=a, a_trials=visitors, b_successes=b, b_trials=visitors),
    )


def _clean(numbers: Numbers) -> Problem:
    items, limit = numbers.whole(20, 8, 40), numbers.pick(0.1, 0.02, 0.05, 0.08)
    posterior = _FLAT.update(successes=0, trials=items)
    mean = Part("The posterior mean of the defect rate", posterior.mean, without_prior=[0])
    over = Part(f"The chance that it is over {exact_percent(limit)}", posterior.prob_above(limit))
    return Problem(
        f"You inspect {items} items and find no defect. Start from a flat prior.",
        [mean, over],
        "For Beta(1, β), the chance of being over x is " + formula(r"(1 - x)^\beta."),
        [
            f"The posterior is {posterior.notation()}, with mean {divided(1, items + 2, mean)}.",
            f"The chance is {formula('#1^{#2} = #3', short(1 - limit), items + 1, over.written)}."
            " A clean sample proves less than it seems to.",
        ],
        "quality_control",
        link_query(successes=0, trials=items, limit=limit, guess=0.5, worth=2),
    )


KINDS: Mapping[str, tuple[str, Callable[[Numbers], Problem]]] = {
    "spam": ("A spam filter", _spam),
    "family": ("Choose the prior", _families),
    "map": ("MAP against MLE", _peaks),
    "days": ("Three days of buyers", _days),
    "wald": ("Two intervals", _wald),
    "worth": ("What a prior is worth", _worth),
    "calls": ("Calls an hour", _calls),
    "ab": ("An A/B test", _ab),
    "clean": ("A clean sample", _clean),
    "stores": ("The best store", further.stores),
    "line": ("A line through five points", further.line),
    "walk": ("One step of a walk", further.walk),
}
