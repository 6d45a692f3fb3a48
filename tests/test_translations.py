"""Russian is complete, and the compiled catalogue that users get is the current one."""

import gettext
import os
import re
import shutil
import subprocess
import sys

from babel.messages.pofile import read_po

from tests.support.site import ROOT

CATALOGUE = "locale/ru/LC_MESSAGES/django.po"


def messages(root):
    with (root / CATALOGUE).open("rb") as file:
        return {(message.context, message.id): message for message in read_po(file) if message.id}


def forms(value):
    return [value] if isinstance(value, str) else list(value)


def test_every_message_has_its_russian_with_the_same_placeholders():
    for message in messages(ROOT).values():
        wanted = set(re.findall(r"%(?:\(\w+\))?[sd]", forms(message.id)[-1]))
        assert not message.fuzzy, message.id
        assert len(forms(message.string)) == (3 if message.pluralizable else 1), message.id
        for russian in forms(message.string):
            assert russian, message.id
            assert set(re.findall(r"%(?:\(\w+\))?[sd]", russian)) == wanted, message.id


def test_the_compiled_catalogue_is_current():
    with (ROOT / CATALOGUE).with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for (context, key), message in messages(ROOT).items():
        if message.pluralizable:
            found = [compiled.ngettext(*key, count) for count in (21, 3, 11)]
        else:
            found = [compiled.pgettext(context, key) if context else compiled.gettext(key)]
        assert found == forms(message.string)


def test_the_catalogue_holds_exactly_the_messages_in_the_source(tmp_path, program):
    program("xgettext")
    for folder in ("annotators", "comparisons", "evalsite", "templates", "locale"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    arguments = ["makemessages", "-l", "ru", "-e", "py,html,svg,txt", "--no-obsolete"]
    shutil.copy(ROOT / "manage.py", tmp_path)
    environment = {"BLINDBENCH_DATA_DIR": str(tmp_path / "data"), "PATH": os.environ["PATH"]}
    subprocess.run(
        [sys.executable, "manage.py", *arguments], cwd=tmp_path, env=environment, check=True
    )
    assert messages(tmp_path).keys() == messages(ROOT).keys()
