import re
from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs" / "security.md"


def test_each_test_that_the_page_cites_exists():
    text = PAGE.read_text(encoding="utf-8")
    files = dict(re.findall(r"^\[(.+)\]: (.+)$", text, re.MULTILINE))
    cited = re.findall(r"\[(test_\w+)\]\[(.+?)\]", text)
    assert cited
    for name, label in cited:
        assert f"def {name}(" in (PAGE.parent / files[label]).read_text(encoding="utf-8"), name
