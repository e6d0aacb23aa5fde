"""Word 97–2003 documents, which LibreOffice turns into DOCX."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from knowqa_engine.documents import docx
from knowqa_engine.documents.limits import Refusal
from knowqa_engine.documents.passage import Contents, Progress

HOW_TO_ENABLE = "Save it as DOCX, or install LibreOffice (apt install libreoffice-writer-nogui)."
# LibreOffice would fetch a document's linked pictures, so it is left with only these kinds of address.
_SCHEMES = {"file": "File", "vnd.sun.star.expand": "Expand", "vnd.sun.star.tdoc": "TransientDocuments"}
_PROVIDERS = "".join(
    f"""<node oor:name="{name}" oor:op="replace">
    <prop oor:name="ServiceName"><value>com.sun.star.ucb.{name}ContentProvider</value></prop>
    <prop oor:name="URLTemplate"><value>{scheme}</value></prop><prop oor:name="Arguments"><value/></prop></node>"""
    for scheme, name in _SCHEMES.items()
)
_SETTINGS = f"""<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
  <node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">{_PROVIDERS}</node></node>
</item>
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
  <prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
  <prop oor:name="DisableMacrosExecution"><value>true</value></prop>
</item>
</oor:items>"""


def is_installed() -> bool:
    return shutil.which("soffice") is not None


def read(data: bytes, progress: Progress) -> Contents:
    if not is_installed():
        raise Refusal(f"it is in the old Word format. {HOW_TO_ENABLE}")
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "user").mkdir()
        (folder / "user" / "registrymodifications.xcu").write_text(_SETTINGS)
        (folder / "file.doc").write_bytes(data)
        options = [f"-env:UserInstallation={folder.as_uri()}", "--headless", "--infilter=MS Word 97"]
        subprocess.run(["soffice", *options, "--convert-to", "docx", "file.doc"], cwd=folder, check=False)
        if not (folder / "file.docx").exists():
            raise Refusal("LibreOffice cannot open it. It may be truncated or have a password. Save it as DOCX.")
        return docx.read((folder / "file.docx").read_bytes(), progress)
