"""Gains, tests and tables against numbers worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from prgraph.study.report.figures.convergence import language_curves
from prgraph.study.report.figures.curves import mean_curve
from prgraph.study.report.gains import average_gain, gain_of_mean_errors, paired_errors
from prgraph.study.report.tables.comparisons import tabulate_comparisons
from prgraph.study.report.tables.experiment import tabulate_experiment
from prgraph.study.report.tables.formats import Document, Section, save_document
from prgraph.study.report.tables.mistakes import tabulate_confusions, tabulate_seen_unseen
from prgraph.study.report.tables.relative_gain import tabulate_relative_gain
from prgraph.study.report.tables.sentences_to_match import sentences_to_match

CORPORA = pd.DataFrame(
    {"language": ["en", "no"], "title": ["English", "Norwegian"], "tuned": [True, False], "sentences": 3914}
)


def runs(errors, **columns):
    """Rows of errors.csv from {(language, method): [error of each sample]}."""
    rows = [(*key, sample, error) for key, values in errors.items() for sample, error in enumerate(values)]
    table = pd.DataFrame(rows, columns=["language", "method", "sample", "error"])
    return table.assign(**{"labelled": 100, "setting": "transductive"} | columns)


# The gains are 2/10 and 8/20; between the errors averaged over languages it is 5/15.
ERRORS = runs(
    {
        ("en", "crf"): [9, 10, 11],
        ("en", "joint"): [8, 8, 8],
        ("no", "crf"): [18, 20, 22],
        ("no", "joint"): [12, 12, 12],
    }
)


def test_the_average_is_the_mean_of_the_languages_gains():
    document = tabulate_relative_gain(ERRORS, CORPORA)
    assert document.numbers["gain"].tolist() == pytest.approx([20, 40, 30])
    assert document.sections[0].rows == [
        ["English†", "10.0 ± 1.0", "8.0 ± 0.0", "20.0%"],
        ["Norwegian", "20.0 ± 2.0", "12.0 ± 0.0", "40.0%"],
        ["Average", "15.0", "10.0", "30.0%"],
    ]


def test_settings_and_baselines_are_kept_apart():
    inductive = runs(
        {("en", "crf"): [20], ("en", "crf_tuned"): [16], ("en", "joint"): [12]}, setting="inductive"
    )
    numbers = tabulate_relative_gain(pd.concat([ERRORS, inductive]), CORPORA).numbers
    row = numbers.set_index(["setting", "language"]).loc["inductive", "en"]
    assert (row["gain"], row["gain_over_crf_tuned"]) == pytest.approx((40, 25))


def test_one_language_gives_the_paired_t_test():
    crf, joint = [12.0, 15.0, 11.0, 14.0], [10.5, 11.0, 10.0, 12.5]
    shuffled = runs({("en", "crf"): crf, ("en", "joint"): joint}).sample(frac=1, random_state=0)
    gain = average_gain(paired_errors(shuffled, "joint", "crf"))
    expected = stats.ttest_rel(crf, joint)
    assert gain.p_value == pytest.approx(expected.pvalue)
    assert (gain.low, gain.high) == pytest.approx(100 * np.array(expected.confidence_interval()) / 13)


def test_languages_add_their_variances():
    # Each language's differences have a deviation of a tenth of its baseline, so half its gain has
    # variance 25/3. Two equal variances on 2 degrees of freedom each make 4, where t = 2.776445.
    margin = 2.776445 * np.sqrt(50 / 3)
    gain = average_gain(paired_errors(ERRORS, "joint", "crf"))
    assert gain[:3] == pytest.approx((30, 30 - margin, 30 + margin))


def test_comparisons_hold_each_scope():
    numbers = tabulate_comparisons(ERRORS, CORPORA).numbers
    assert dict(zip(numbers["scope"] + numbers["language"], numbers["gain"], strict=True)) == pytest.approx(
        {
            "languageen": 20,
            "languageno": 40,
            "average": 30,
            "mean_errors": 100 / 3,
            "average_untuned": 40,
            "mean_errors_untuned": 40,
        }
    )


def test_a_variant_is_compared_with_the_built_in_methods():
    errors = runs({("en", "crf"): [20], ("en", "joint"): [10], ("en", "mine"): [8]})
    numbers = tabulate_comparisons(errors, CORPORA).numbers.query("method == 'mine' and scope == 'average'")
    assert dict(zip(numbers["baseline"], numbers["gain"], strict=True)) == pytest.approx(
        {"crf": 60, "joint": 20}
    )


def test_a_perfect_baseline_has_no_gain_and_one_sample_no_interval():
    errors = runs({("en", "crf"): [0], ("en", "joint"): [1], ("no", "crf"): [10], ("no", "joint"): [5]})
    pairs = paired_errors(errors, "joint", "crf")
    assert average_gain(pairs) == pytest.approx((50, np.nan, np.nan, np.nan), nan_ok=True)
    assert gain_of_mean_errors(pairs).gain == pytest.approx(40)
    rows = tabulate_relative_gain(errors, CORPORA).sections[0].rows
    assert [row[-1] for row in rows[:3]] == ["–", "50.0%", "50.0%"]


def test_seen_and_unseen_errors():
    errors = ERRORS.assign(
        error_seen=ERRORS["error"] / 2, error_unseen=ERRORS["error"] * 2, tokens=200, unseen_tokens=50
    )
    rows = tabulate_seen_unseen(errors, CORPORA).sections[0].rows
    assert rows[0] == ["English†", "25.0%", "5.0 / 20.0", "4.0 / 16.0", "20.0% / 20.0%"]
    assert rows[-1] == ["Average", "25.0%", "7.5 / 30.0", "5.0 / 20.0", "30.0% / 30.0%"]


def test_confusions_pool_languages_and_rank_mistakes():
    counts = [("en", "N", "N", 40), ("no", "N", "N", 20), ("en", "N", "A", 5), ("no", "N", "V", 15)]
    table = pd.DataFrame([*counts, ("en", "A", "A", 20)], columns=["language", "gold", "predicted", "count"])
    rows = tabulate_confusions(table.assign(method="crf", setting="transductive")).sections[0].rows
    assert rows == [["N", "V (18.8%), A (6.2%)", "80.0%", "25.0%"], ["A", "–", "20.0%", "0.0%"]]


def test_an_experiment_is_set_against_its_default_and_the_matching_crf():
    default = ERRORS.assign(parameter="default", value="")
    fewer = runs(
        {("en", "crf"): [20], ("en", "joint"): [10], ("no", "crf"): [40], ("no", "joint"): [30]},
        parameter="labelled",
        value="25",
    )
    table = pd.concat([fewer, default]).assign(experiment="curve")
    errors, gains = tabulate_experiment(table, CORPORA, "curve").sections
    assert errors.rows[2:] == [
        ["joint", "default", "", "8.00", "12.00", "10.00", ""],
        ["joint", "labelled", "25", "10.00", "30.00", "20.00", "+10.00"],
    ]
    assert gains.rows[0] == ["joint", "labelled", "25", "50.0%", "25.0%", "37.5%"]
    low, high = average_gain(paired_errors(ERRORS, "joint", "crf"))[1:3]
    assert gains.rows[1][-1] == f"30.0% ({low:.1f} to {high:.1f})"


@pytest.mark.parametrize(
    ("target", "expected"),
    [(15, ["about", 200]), (9, ["about", 800]), (7, ["more than", 1600]), (25, ["at most", 100])],
)
def test_sentences_to_match_interpolates_in_log_size_over_pooled_experiments(target, expected):
    points = [("label_efficiency", 100, 20), ("label_efficiency", 400, 10), ("label_efficiency_big", 1600, 8)]
    experiments = pd.concat(
        runs({("en", "crfsuite"): [error]}, experiment=name, parameter="labelled", labelled=size)
        for name, size, error in [*points, ("other", 3200, 1)]
    )
    errors = runs({("en", "joint_plus"): [target], ("en", "joint_encoder"): [1]})
    assert sentences_to_match(errors, experiments)[["bound", "sentences"]].to_numpy().tolist() == [expected]


def test_a_stopped_run_keeps_its_last_values_in_the_convergence_curve():
    table = pd.DataFrame(
        {"sample": [0, 0, 0, 1, 1], "round": [0, 1, 2, 0, 1], "objective": [200.0, 100, 50, 10, 8]}
    ).assign(language="en", likelihood=0.0, prior=0.0, divergence=0.0, penalty=2.0, error=7.0, error_q=7.0)
    curves = language_curves(table)
    assert curves["objective"].tolist() == pytest.approx([100, 65, 52.5])
    assert curves["penalty"].tolist() == pytest.approx([10.5] * 3)
    assert curves["error"].tolist() == [7] * 3


def test_a_band_is_the_spread_over_samples_and_not_over_languages():
    curve = mean_curve(ERRORS[ERRORS["method"] == "crf"].assign(value="1"))
    assert curve.loc["1"].tolist() == pytest.approx([15, 1.5])


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [
        ("md", r"| \[a\|b\] \_c\_ d_e \$ \<i\> 5% |"),
        ("tex", r"{[}a\textbar{}b{]} \_c\_ d\_e \$ \textless{}i\textgreater{} 5\% \\"),
        ("html", "$ &lt;i&gt; 5%"),
    ],
)
def test_users_text_stays_text(tmp_path, suffix, expected):
    path = tmp_path / f"table.{suffix}"
    save_document(lambda: Document([Section("Tags", ["Tag"], [["[a|b] _c_ d_e\n$ <i> 5%"]])], ""), [path])
    assert expected in path.read_text(encoding="utf-8")
