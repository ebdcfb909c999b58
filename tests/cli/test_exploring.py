"""`count`, `--grow`, `--given` and the formats `rm` and `junit`, as the command line has them."""

from xml.etree.ElementTree import fromstring

TREES = "sig N { up: lone N, size: one Int } run Tree { no iden & ^up and one n: N | no n.up } for 4\n"
HARD = "run Hard { some x, y: Int | x > 1 and y > 1 and mul[x, y] = 2305843009213693951 } for 63 Int\n"


def test_count_gives_the_number_of_each_size(cli):
    call = cli("count", "m.rm", "--by", "N,up", m=TREES)
    title, _, *rows = call.out.splitlines()
    assert (call.status, title.split(";")[0]) == (0, "run Tree: 8 instances")
    assert [row.split() for row in rows] == [["1", "1"], ["2", "1"], ["3", "2"], ["4", "4"]]


def test_count_sizes_traces_by_their_states(cli):
    (count,) = cli("count", "m.rm", "--format", "json", m="var lone sig A {} run {} for 1 but 2 steps").json[
        "counts"
    ]
    assert [tuple(size.values()) for size in count["sizes"]] == [(1, 0, 1), (1, 1, 1), (2, 1, 4)]
    assert (count["total"], count["exhausted"]) == (6, True)


def test_a_count_that_is_cut_short_says_so(cli):
    call = cli("count", "m.rm", "--timeout", "0.5", "--scope", "9", m=TREES)
    assert call.status == 3 and "at least" in call.out and "cut short" in call.out


def test_count_refuses_slips(cli):
    assert "did you mean `Tree`" in cli("count", "m.rm", "-c", "Tre", m=TREES).err
    assert cli("count", "m.rm", "--by", "down").status == 2


def test_grow_stops_at_the_first_counterexample(cli):
    call = cli("check", "m.rm", "--grow", "60", m="sig A {} check { #A < 5 } for 2")
    assert call.status == 1 and "searched: up to 5 A" in call.out


def test_grow_says_how_far_it_got(cli):
    call = cli("check", "m.rm", "--grow", "60", m="one sig A {} check { one A }")
    assert call.status == 0 and "no size to raise" in call.out


def test_json_that_was_written_can_be_given(cli, tmp_path):
    written = cli("run", "m.rm", "--require", "#N = 3", "--format", "json", m=TREES)
    (tmp_path / "tree.json").write_text(written.out)
    (result,) = cli("run", "m.rm", "--given", "tree.json", "--format", "json").json["results"]
    assert result["instances"][0]["states"] == written.json["results"][0]["instances"][0]["states"]
    stricter = cli("run", "m.rm", "--given", "tree.json", m=TREES + "fact Flat { no up }")
    assert stricter.status == 1 and "The data breaks fact Flat" in stricter.out


def test_format_rm_can_be_appended_to_the_model(cli):
    kept = cli("run", "m.rm", "-n", "2", "--format", "rm", m=TREES).out
    results = cli("run", "m.rm", "--format", "json", m=TREES + kept).json["results"]
    assert [(each["name"], each["ok"]) for each in results[1:]] == [
        ("TreeInstance1", True),
        ("TreeInstance2", True),
    ]


def test_junit_has_a_case_for_each_command_and_refused_file(cli):
    model = 'sig A { s: lone String } run Twice {} run Twice {} check No { "<&\x01>" !in A.s }\n' + HARD
    call = cli("check", "m.rm", "bad.rm", "--format", "junit", "--timeout", "2", m=model, bad="sig {")
    root = fromstring(call.out)
    assert (call.status, root.get("tests"), root.get("failures"), root.get("errors")) == (2, "5", "1", "2")
    assert {case.get("name"): (case[0].tag, case[0].get("type")) for case in root.iter("testcase")} == {
        "run Twice": ("system-out", None),
        "run Twice (2)": ("system-out", None),
        "check No": ("failure", "SAT"),
        "run Hard": ("error", "UNKNOWN"),
        "loads": ("error", "refused"),
    }
    assert '"<&' in root.find(".//failure").text
