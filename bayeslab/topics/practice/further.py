"""Practice problems for the pages that go further."""

from bayeslab.core.formats import exact_percent, listed
from bayeslab.core.formulas import formula
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.line import fit_line
from bayeslab.inference.pooling import pool_rates
from bayeslab.topics.practice.marking import Part
from bayeslab.topics.practice.problem import Numbers, Problem, divided, link_query, short


def stores(numbers: Numbers) -> Problem:
    shoppers, share = numbers.pick(40, 50, 60, 80), numbers.pick(0.6, 0.4, 0.5, 0.7, 0.8)
    sales = [numbers.whole(16, 15, 20), *(numbers.whole(n, 4, 12) for n in (9, 7, 11))]
    estimates, centre = pool_rates(sales, [shoppers] * 4).pulled(share)
    raw = sales[0] / shoppers
    together = Part("The share who buy, with complete pooling", centre)
    best = Part(f"North's, pooled {exact_percent(share)}", estimates[0], without_prior=[raw])
    names = ["North", "South", "East", "West"]
    return Problem(
        f"Four stores have {shoppers} shoppers each. North makes {sales[0]} sales, and the others"
        f" {listed([*map(str, sales[1:])])}. Pull North {exact_percent(share)} of the way to the"
        " average.",
        [together, best],
        "Complete pooling treats all the shoppers as one store's. Partial pooling lies in between.",
        [
            f"All together: {divided(sum(sales), 4 * shoppers, together)}.",
            f"North's own share is {short(raw)}. Pulled: "
            + formula(
                r"#1 \times \likelihood{#2} + #3 \times \prior{#4} = \posterior{#5}.",
                *(short(1 - share), short(raw), share, together.written, best.written),
            ),
        ],
        "many_groups",
        link_query(
            rates="; ".join(
                f"{name}: {n}/{shoppers}" for name, n in zip(names, sales, strict=True)
            ),
            pooling=share,
        ),
    )


def line(numbers: Numbers) -> Problem:
    hours = [1, 2, 3, 4, 5]
    marks = [numbers.whole(n, n - 3, n + 3) for n in (52, 58, 59, 67, 69)]
    fitted, mean = fit_line(hours, marks), sum(marks) / len(marks)
    slope = Part("Marks for each extra hour", fitted.slope.mean, share=False)
    ahead = Part("The mark to expect after 6 hours", fitted.forecast(6).mean, share=False)
    products = sum((x - 3) * y for x, y in zip(hours, marks, strict=True))
    return Problem(
        f"Five students revise for 1, 2, 3, 4 and 5 hours, and get {listed([*map(str, marks)])}"
        " marks. Fit a straight line with a vague prior, and give the best guesses.",
        [slope, ahead],
        "With a vague prior the best line is that of least squares. Multiply each mark by its hours"
        " less 3, add up, and divide by 10, the sum of the squares of those gaps.",
        [
            f"The slope is {divided(products, 10, slope)}.",
            f"The line passes through 3 hours and the mean mark, {short(mean)}. At 6 hours: "
            + formula(r"#1 + 3 \times #2 = #3.", short(mean), slope.written, ahead.written),
        ],
        "regression",
        link_query(
            x=",".join(map(str, hours)),
            y=",".join(map(str, marks)),
            at=6,
            allow="false",
            x_name="revision",
            x_unit="hours",
            y_name="result",
            y_unit="marks",
        ),
    )


def walk(numbers: Numbers) -> Problem:
    heads, tails = numbers.whole(3, 3, 6), numbers.pick(1, 2)
    here, there = numbers.pick(0.6, 0.5, 0.7), numbers.pick(0.4, 0.2, 0.3)
    posterior = Beta(1, 1).update(successes=heads, trials=heads + tails)
    ratio = float(posterior.pdf(there) / posterior.pdf(here))
    moves = Part("The chance that it moves", ratio)
    mean = Part(
        "What its steps will average", posterior.mean, without_prior=[heads / (heads + tails)]
    )
    return Problem(
        f"After {heads} heads in {heads + tails} flips and a flat prior, a Metropolis walker at a"
        f" rate of {here} proposes {there}. It then walks on for a very long time.",
        [moves, mean],
        f"The height at a rate θ is {formula(r'θ^{#1} (1 - θ)^{#2}', heads, tails)}, but for a"
        " constant. In the long run the steps follow the posterior.",
        [
            "The proposal is lower, so it moves with the ratio of the two heights: "
            + formula(
                r"\frac{#1^{#5} \times #2^{#6}}{#3^{#5} \times #4^{#6}} = #7.",
                *(there, short(1 - there), here, short(1 - here), heads, tails),
                moves.written,
            ),
            f"The posterior is {posterior.notation()}, with mean"
            f" {divided(heads + 1, heads + tails + 2, mean)}.",
        ],
        "sampling",
        link_query(tab="walk", story="coin", successes=heads, trials=heads + tails),
    )
