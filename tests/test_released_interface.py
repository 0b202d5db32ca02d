"""Programs, scripts and configs written for a release keep working. Add to the record, and never cut it."""

import inspect
import json
import pkgutil
import re
from pathlib import Path

import pytest
import yaml
from workflow_runner import ROOT, Workdir

import prgraph
from prgraph.cli import main
from prgraph.methods.registry import WORKFLOW_METHODS
from prgraph.settings import PARAMETERS

RELEASED = json.loads(Path(__file__).with_name("released_interface.json").read_text())


@pytest.mark.parametrize(("path", "arguments"), RELEASED["python"].items(), ids=RELEASED["python"])
def test_python_names_take_their_released_arguments(path, arguments):
    found = pkgutil.resolve_name(path)
    module, _, name = path.partition(":")
    assert module != "prgraph" or name.partition(".")[0] in prgraph.__all__
    if arguments is None:
        assert issubclass(found, prgraph.PrgraphError)
        return
    now = inspect.signature(found).parameters
    for place, (name, kind, default) in enumerate(arguments):
        assert kind == "KEYWORD_ONLY" or (list(now)[place], now[name].kind.name) == (name, kind)
        assert default in (None, repr(now[name].default))
    required = {name for name, each in now.items() if each.default is each.empty}
    assert required <= {name for name, _, _ in arguments}


@pytest.mark.parametrize(("command", "flags"), RELEASED["flags"].items())
def test_commands_keep_their_flags(command, flags, capsys):
    main([command, "--help"])
    assert set(flags) <= set(re.findall(r"--?[\w-]+", capsys.readouterr().out))


def test_config_keys_parameters_and_methods_remain():
    keys = yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_text())["properties"]
    for key, _, inner in (name.partition(".") for name in RELEASED["config"]):
        assert key in keys
        assert not inner or inner in (keys[key].get("additionalProperties") or keys[key])["properties"]
    assert set(RELEASED["parameters"]) <= set(PARAMETERS) <= set(prgraph.Tagger().get_params())
    assert set(RELEASED["methods"]) <= set(WORKFLOW_METHODS)


def test_rule_names_remain(tmp_path):
    listed = Workdir(ROOT, tmp_path).run("--list-rules")
    assert set(RELEASED["rules"]) <= set(re.findall(r"^\w+", listed, re.MULTILINE))
