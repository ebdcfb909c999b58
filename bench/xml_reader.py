"""Has Alloy's own reader load the XML of each model's instances, and compares what it read with them.

python -m bench.xml_reader --jar alloy.jar specs/*.rm specs/*/*.rm
"""

import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import click

import relmodel
from bench.tools import EXISTING
from relmodel.instance import Instance
from relmodel.views.picture.view import lineage
from relmodel.views.xml import WIDEST, as_xml, bit_width


def alloy_names(instance: Instance) -> dict[str, str]:
    """Alloy numbers each signature's own atoms from 0: by their ordering, or else alphabetically."""
    lines = lineage(instance.schema)
    ordered = {sig.label for sig in instance.schema.signatures if sig.ordered}
    names = {}
    for label in dict.fromkeys(instance.atoms.values()):
        own = [atom for atom, sig in instance.atoms.items() if sig == label]
        for number, atom in enumerate(sorted(own) if ordered.isdisjoint(lines[label]) else own):
            names[atom] = f"{atom.partition('$')[0]}${number}"
    return names


def facts(instance: Instance) -> set[str]:
    """As XmlReader.java prints them."""
    values = [(time, *item) for time, state in enumerate(instance.states) for item in state.items()]
    values += [(0, f"${name}", rows) for name, rows in instance.witnesses.items()]
    numbered = alloy_names(instance)
    return {f"loop\t{instance.loop or 0}"} | {
        "\t".join([str(time), label, *(numbered.get(str(atom), str(atom)) for atom in row)])
        for time, label, rows in values
        for row in rows
    }


@click.command(help=__doc__)
@click.argument("models", nargs=-1, required=True, type=EXISTING)
@click.option("--jar", required=True, type=EXISTING, help="Alloy's jar.")
@click.option("--limit", default=5.0, show_default=True, help="Seconds allowed to one command.")
def main(models: tuple[Path, ...], jar: Path, limit: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        written: dict[str, tuple[str, set[str]]] = {}
        for path in models:
            for result in relmodel.load(path).solve_all(timeout=limit):
                if not result.instance:
                    continue
                if bit_width(result, result.instance) > WIDEST:
                    print(f"{path} {result.name}: left out, as its integers are too wide for Alloy")
                else:
                    file = Path(scratch, f"{len(written)}.xml")
                    file.write_text(as_xml(result, result.instance), "utf-8")
                    written[str(file)] = (f"{path} {result.name}", facts(result.instance))
        reader = ["java", "-Dfile.encoding=UTF-8", "-cp", jar, Path(__file__).with_name("XmlReader.java")]
        output = subprocess.run([*map(str, reader), *written], check=True, stdout=subprocess.PIPE).stdout
    read = defaultdict(set)
    for line in output.decode().splitlines():
        name, _, fact = line.partition("\t")
        read[name].add(fact)
    wrong = {name: title for name, (title, wanted) in written.items() if read[name] != wanted}
    for name, title in wrong.items():
        wanted = written[name][1]
        print(f"{title}: lost {sorted(wanted - read[name])[:3]}, gained {sorted(read[name] - wanted)[:3]}")
    print(f"{len(written) - len(wrong)} of {len(written)} instances were read back unchanged")
    sys.exit(bool(wrong) or not written)


if __name__ == "__main__":
    main()
