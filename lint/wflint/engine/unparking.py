"""A baseline holds no finding of an enforced rule."""

from hashlib import sha256
from pathlib import Path

from wflint.engine.baseline import Entry, Parking
from wflint.engine.diagnostic import Diagnostic, Location, display_path
from wflint.engine.overrides import overridden, refusal_text
from wflint.source.file import SourceFile


def without_enforced(parking: Parking, path: Path) -> tuple[list[Diagnostic], Parking]:
    """What to report, with a finding at each entry that was refused; and what the baseline may still hold."""
    refused = [(entry, each) for entry, each in parking.applying if each.enforced_by]
    file = SourceFile.read(path) if refused else SourceFile(path, "")
    reported = [
        *parking.new,
        *(each for _, each in refused if not each.worse),
        *(_refusal(file, entry, each) for entry, each in refused),
    ]
    return sorted(reported, key=lambda each: each.order), Parking(
        [each for each in parking.new if not each.enforced_by],
        [(entry, each) for entry, each in parking.applying if not each.enforced_by],
        [*parking.stale, *(entry for entry, _ in refused)],
    )


def _refusal(file: SourceFile, entry: Entry, parked: Diagnostic) -> Diagnostic:
    line = file.position(max(0, file.text.find(f'"{entry.fingerprint}"')))[0]
    # The entry's message is left out, as nothing has masked what the file holds.
    text = file.line_span(line).text.partition(', "message"')[0]
    place = Location(display_path(file.path), line, len(text) - len(text.lstrip()) + 1, line, len(text) + 1, "", text)
    return Diagnostic(
        overridden.id,
        parked.severity,
        refusal_text("a baseline cannot park", [parked.rule], parked.enforced_by),
        "`--prune-baseline` removes the entry",
        place,
        (parked.location._replace(message="is reported all the same"),),
        (),
        sha256(f"{overridden.id}\0{entry.fingerprint}".encode(errors="replace")).hexdigest()[:20],
        None,
        parked.root,
        enforced_by=parked.enforced_by,
        must_fail=parked.must_fail,
    )
