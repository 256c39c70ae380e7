"""The header as a file and as an interface: names, refusals, memory and invalid samples."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import swarmfit as sf
from tests.export.compiled import STRICT, Compiled, assert_exports, tool
from tests.simulated import curves, spectra

X, KINDS = spectra(40, 30)
Y = X[:, 3] - X[:, 20]
CURVES, ODOURS = curves(24, 12, 2, classes=3)
PLS = sf.PLSRegressor(3).fit(X, Y)


def network(*front):
    rnn = sf.RNNClassifier(4, init=None, epochs=5, random_state=0)
    return make_pipeline(*front, rnn).fit(CURVES, ODOURS)


@settings(max_examples=5)
@given(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"])))
@example('*/ "}; #error \n#error \\')
@example("??/ \x017 real op_dot( OP_INPUTS NUMBER exp( 绿茶")
def test_names_stay_text(tmp_path_factory, text):
    y = np.array([f"{k}{text}" for k in KINDS])
    data = sf.Dataset(X, y, feature_names=tuple(f"{text}{k}" for k in range(30)))
    deployed = sf.Deployed.of(sf.PLSClassifier(3).fit(X, y), data)
    c = Compiled(deployed, tmp_path_factory.mktemp("c")).c
    assert [c.output_name(k).decode() for k in range(-1, 4)] == ["", *sorted(set(y)), ""]
    assert c.input_name(29).decode() == f"{text}29"


@pytest.mark.parametrize("name", ["", "2a", "a b", "a\n", "a;int b", "_a", "café", None])
def test_a_name_that_is_no_identifier_is_refused(name, tmp_path):
    with pytest.raises(ValueError, match="name must be a C identifier"):
        sf.export_c(PLS, tmp_path / "model.h", name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("compiler", [["gcc", *STRICT], ["g++", *STRICT[1:], "-x", "c++"]])
def test_several_headers_serve_several_sources(compiler, tmp_path):
    models = {"real": PLS, "int": network(sf.BlockAverage(2)), "op": sf.KELMRegressor().fit(X, Y)}
    for name, model in models.items():
        sf.export_c(model, tmp_path / f"{name}.h", name)
    includes = "".join(f'#include "{name}.h"\n' for name in [*models, *models])
    (tmp_path / "unused.c").write_text(includes)
    calls = " + ".join(f"({name}_predict(x, out) < 0)" for name in models)
    (tmp_path / "main.c").write_text(
        f"{includes}int main(void) {{ static float x[30], out[3]; return {calls}; }}\n"
    )
    tool(*compiler, "-O2", "main.c", "unused.c", "-lm", "-o", "main", folder=tmp_path)
    tool(tmp_path / "main", folder=tmp_path)


def test_a_recording_is_answered_only_when_whole_and_stays_in_its_memory(tmp_path):
    front = sf.RemoveBaseline(steps=3), sf.BlockAverage(steps=20), sf.ScaleSensors()
    members = [
        ("rnn", network(*front)),
        ("svm", make_pipeline(*front, sf.Rocket(90), sf.SVMClassifier(probability=True))),
    ]
    sf.export_c(sf.BlendClassifier(members).fit(CURVES, ODOURS), tmp_path / "model.h")
    (tmp_path / "main.c").write_text("""
#include <stdio.h>
#include "model.h"
int main(void) {
  float x[MODEL_INPUTS] = {300, 400}, out[MODEL_OUTPUTS];
  model_recording r;
  model_start(&r);
  for (int t = 0; t < 14; ++t) {
    printf("%d", model_add(&r, x));
    printf("%d ", model_finish(&r, out) >= 0);
  }
}
""")
    checked = "-fsanitize=undefined", "-fno-sanitize-recover", "-fstack-protector-all"
    tool("gcc", *STRICT, "-O2", *checked, "main.c", "-lm", folder=tmp_path)
    assert tool(tmp_path / "a.out", folder=tmp_path) == "00 " * 11 + "11 " * 3


def test_it_needs_only_libm(tmp_path):
    Compiled(network(sf.ScaleSensors()), tmp_path)
    tool("gcc", "-c", "-fno-stack-protector", "main.c", folder=tmp_path)
    needed = tool("nm", "--undefined-only", "--just-symbols", "main.o", folder=tmp_path).split()
    assert set(needed) <= {"expf", "logf", "sqrtf", "tanhf"}


@pytest.mark.parametrize(
    ("model", "samples", "bad"),
    [
        (PLS, X, np.nan),
        (make_pipeline(sf.Absorbance(), sf.PLSClassifier(2)).fit(X + 9, KINDS), X + 9, 0),
        (make_pipeline(sf.SNV(), sf.PLSClassifier(2)).fit(X, KINDS), X, 1e30),
        (network(sf.ScaleSensors()), CURVES, np.inf),
        (network(sf.RemoveBaseline("ratio"), sf.ScaleSensors()), CURVES, 0),
        (network(sf.RemoveBaseline("log-ratio"), sf.ScaleSensors()), CURVES, -1),
        (
            make_pipeline(sf.RemoveBaseline("ratio"), sf.Rocket(90), sf.SVMClassifier()).fit(
                CURVES, ODOURS
            ),
            CURVES,
            0,
        ),
    ],
)
def test_a_sample_that_the_model_cannot_take_gets_no_answer(model, samples, bad, tmp_path):
    samples = samples[:2].copy()
    samples.flat[0] = bad
    returned, out = Compiled(model, tmp_path)(samples)
    assert returned[0] == -1
    assert np.isnan(out[0]).all()
    assert returned[1] >= 0


class OwnSNV(sf.SNV):
    pass


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (sf.LocalPLSRegressor(2), "LocalPLSRegressor"),
        (Ridge(), "Ridge"),
        (make_pipeline(StandardScaler(), sf.PLSRegressor()), "StandardScaler"),
        (make_pipeline(OwnSNV(), sf.PLSRegressor()), "OwnSNV"),
        (sf.BlendRegressor([("a", sf.PLSRegressor()), ("b", Ridge())]), "Ridge"),
        (sf.SwarmSearchCV(Ridge(), {"alpha": [1, 2]}, method="grid"), "Ridge"),
        (sf.SNV(), "SNV"),
    ],
)
def test_others_are_refused_by_name(model, named, tmp_path):
    with pytest.raises(ValueError, match=f"^{named} cannot be exported"):
        sf.export_c(model.fit(X, Y), tmp_path / "model.h")
    assert not list(tmp_path.iterdir())


def test_what_is_no_fitted_model_is_refused(tmp_path):
    for model in sf.PLSRegressor(), sf.recipe(), make_pipeline(sf.SNV(), sf.KELMRegressor()):
        with pytest.raises(NotFittedError):
            sf.export_c(model, tmp_path / "model.h")
    with pytest.raises(ValueError, match="got str"):
        sf.export_c("model.swarmfit", tmp_path / "model.h")


def test_only_an_earlier_export_of_its_kind_is_replaced(tmp_path):
    path = tmp_path / "file"
    for export, other in (
        (sf.export_c, sf.export_coefficients),
        (sf.export_coefficients, sf.export_c),
    ):
        path.write_text("int mine;")
        with pytest.raises(ValueError, match="would replace"):
            export(PLS, path)
        assert path.read_text() == "int mine;"
        path.write_text("")
        export(PLS, path)
        first = path.read_text()
        export(sf.PLSRegressor(1).fit(X, Y), path)
        assert path.read_text() != first
        with pytest.raises(ValueError, match="would replace"):
            other(PLS, path)
        with pytest.raises(ValueError, match="folder"):
            export(PLS, tmp_path)


def test_the_length_of_a_recording(tmp_path):
    path = tmp_path / "model.h"
    ragged = [recording[: 9 + k % 3] for k, recording in enumerate(CURVES)]
    model = make_pipeline(sf.BlockAverage(2), sf.Flatten(), sf.KELMClassifier()).fit(ragged, ODOURS)
    assert_exports(model, CURVES[:, :10], tmp_path)
    deployed = sf.Deployed.of(model, sf.Dataset(ragged, ODOURS))
    assert_exports(deployed, CURVES[:, :11], tmp_path, steps=11)
    with pytest.raises(ValueError, match="learned from 9 to 11"):
        sf.export_c(deployed, path, steps=30)
    with pytest.raises(ValueError, match="takes a table"):
        sf.export_c(PLS, path, steps=3)
    with pytest.raises(ValueError, match="needs longer recordings"):
        sf.export_c(network(sf.TimeWindow(5)), path, steps=5)


def test_a_file_of_format_1_needs_only_its_length(tmp_path, request):
    model = sf.load(request.path.parents[1] / "saving/format_1/recipe-abc-rnn.swarmfit")
    with pytest.raises(ValueError, match="give steps"):
        sf.export_c(model, tmp_path / "model.h")
    assert_exports(model, CURVES, tmp_path, steps=12)


def test_linear_steps_and_a_blend_of_them_become_one_table(tmp_path):
    front = sf.MovingAverage(5), sf.Derivative(5), sf.Standardize(), sf.PLS(6)
    members = [("a", make_pipeline(*front, sf.KELMRegressor(kernel="linear"))), ("b", PLS)]
    compiled = assert_exports(sf.BlendRegressor(members).fit(X, Y), X, tmp_path)
    assert compiled.needs == sf.export_c(PLS, tmp_path / "plain.h")


def test_float_keeps_the_digits_of_terms_that_cancel(tmp_path):
    offset = (X + 3000).astype(np.float32)
    model = make_pipeline(sf.Derivative(3), sf.PLSRegressor(20)).fit(offset, Y)
    assert assert_exports(model, offset, tmp_path, 1e-5).needs.precision == "float"


@pytest.mark.parametrize("unit", [1e-22, 1e22])
def test_double_is_used_for_weights_beyond_the_range_of_float(unit, tmp_path):
    model = sf.PLSRegressor(3).fit(X / unit, Y * unit)
    assert assert_exports(model, X / unit, tmp_path).needs.precision == "double"


def test_double_is_used_where_a_correction_would_round_too_much(tmp_path):
    offset = (X + 3000).astype(np.float32)
    model = make_pipeline(sf.MSC(), sf.PLSRegressor(20)).fit(offset, Y)
    assert assert_exports(model, offset, tmp_path).needs.precision == "double"
    assert assert_exports(PLS, X, tmp_path, double=True).needs.precision == "double"
