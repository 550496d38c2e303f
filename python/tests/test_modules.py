"""Files, modules and errors."""

import io
import json
import pickle
from pathlib import Path

import pytest

import hclx
from hclx import Sensitive, Unknown

MAIN = """
variable "zones" { type = list(string) }
variable "key" {
  default   = "hunter2"
  sensitive = true
}
module "disk" {
  source   = "./disk"
  for_each = toset(var.zones)
  zone     = each.key
}
output "key" {
  value     = var.key
  sensitive = true
}
"""

DISK = """variable "zone" {}
resource "cloud_disk" "data" {
  zone = var.zone
}
"""

ATTRIBUTES = {"zone": {"type": "string", "required": True}, "id": {"type": "string", "computed": True}}
PROVIDER = {"resource_schemas": {"cloud_disk": {"block": {"attributes": ATTRIBUTES}}}}
SCHEMAS = json.dumps({"format_version": "1.0", "provider_schemas": {"hashicorp/cloud": PROVIDER}})


@pytest.fixture
def root(tmp_path: Path) -> Path:
    (tmp_path / "disk").mkdir()
    (tmp_path / "main.tf").write_text(MAIN)
    (tmp_path / "disk/main.tf").write_text(DISK)
    return tmp_path


def test_a_file_reads_the_same_however_it_is_saved(tmp_path: Path) -> None:
    text, path = 'a = "é"\r\nb = <<E\r\nx\r\nE\r\nc = [a]', tmp_path / "x.tfvars"
    expected = hclx.loads(text)
    assert expected["c"] == ["é"]
    for encoding in ["utf-8", "utf-8-sig", "utf-16"]:
        path.write_bytes(text.encode(encoding))
        assert hclx.load(path) == hclx.loads(path.read_bytes()) == expected
    assert hclx.load(io.StringIO("\ufeff" + text)) == expected
    with pytest.raises(FileNotFoundError):
        hclx.load(tmp_path / "absent")
    for large in [path, io.StringIO("\ufeffa = 1234567890")]:
        with pytest.raises(hclx.Error, match="source_size"):
            hclx.load(large, limits={"source_size": 10})


def test_files_are_read_only_when_granted(root: Path) -> None:
    source = 'length(file("disk/main.tf"))'
    assert hclx.eval(source, files=root) == hclx.Module(root, {"zones": []}).eval(source) == len(DISK)
    absolute, beside = f'file("{root}/main.tf")', 'file("../main.tf")'
    assert hclx.eval(absolute, files=True) == MAIN
    assert hclx.Module(root / "disk", allow_unset=True, files=root).eval(beside) == MAIN
    assert hclx.Module(root, {"zones": []}).eval('file("${path.cwd}/main.tf")') == MAIN
    for refused in [
        lambda: hclx.eval(f'file("{root}/disk/../main.tf")', files=root / "disk"),
        lambda: hclx.eval(absolute),
        lambda: hclx.loads(f"a = {absolute}"),
        lambda: hclx.eval(beside, files=root / "disk"),
        lambda: hclx.Module(root / "disk", allow_unset=True).eval(beside),
    ]:
        with pytest.raises(hclx.Error, match="the option `files`"):
            refused()


def test_a_module_lists_its_resources(root: Path) -> None:
    (root / "a.tfvars").write_text('zones = ["b", "a"]')
    module = hclx.Module(root, var_files=[root / "a.tfvars"], schemas=io.StringIO(SCHEMAS))
    assert (module.check(), module.outputs()) == ([], {"key": Sensitive("hunter2")})
    first, second = listed = module.resources()
    assert (first.address, first.type, first.index) == (
        'module.disk["a"].cloud_disk.data',
        "cloud_disk",
        None,
    )
    assert (second.arguments["zone"], str(second.argument_locations["zone"])) == ("b", "disk/main.tf:3:3")
    assert pickle.loads(pickle.dumps(listed)) == listed


def test_what_is_left_out_is_said(root: Path) -> None:
    with pytest.warns(hclx.HclWarning, match="hashicorp/cloud is not checked"):
        assert hclx.Module(root, {"zones": ["a"]}).resources()[0].arguments == {"zone": Unknown()}
    with pytest.warns(hclx.HclWarning, match="instances of module.disk are not known"):
        unlisted = hclx.Module(root, allow_unset=True).resources().unlisted
    assert [block.address for block in unlisted] == ["module.disk"]
    with pytest.raises(hclx.Error, match="allow_unset=True"):
        hclx.Module(root).outputs()


def test_a_state_gives_values(root: Path) -> None:
    instances = [{"attributes": {"id": "d-1", "zone": "a"}}]
    stored = {"mode": "managed", "type": "cloud_disk", "name": "data", "instances": instances}
    state = io.StringIO(json.dumps({"version": 4, "resources": [stored]}))
    module = hclx.Module(root / "disk", {"zone": "b"}, state=state, schemas=io.StringIO(SCHEMAS))
    assert module.eval("cloud_disk.data.id") == "d-1"


def test_check_reports_and_evaluation_raises(root: Path) -> None:
    (root / "disk/more.tf").write_text("locals {\n  a = var.zoen\n}\n")
    module = hclx.Module(root, {"zones": 7}, schemas=io.StringIO(SCHEMAS))
    misfit, misspelt = sorted(module.check(), key=lambda finding: finding.location is not None)
    assert "zones" in str(misfit) and str(misspelt.location).startswith("disk/more.tf:2:")
    (root / "broken.tf").write_text("locals {")
    with pytest.raises(hclx.Error) as caught:
        hclx.Module(root, {"zones": []}).eval("1")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert str(copy) == str(caught.value) and "error[syntax]" in str(copy)


def test_options_are_checked() -> None:
    for options in [{"file": True}, {"limits": {"step": 1}}]:
        with pytest.raises(TypeError):
            hclx.eval("1", **options)
    with pytest.raises(hclx.Error, match='limits={"steps"'):
        hclx.eval("[for n in range(x) : n]", {"x": 1000}, limits={"steps": 100})
