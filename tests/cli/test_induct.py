MODEL = """
var sig On {}
fact { no On and always On' = On }
check Off { always no On }
check Few { always (#On != 2 or once some On) }
check Lit { always some On }
run {}
"""


def test_each_invariant_is_judged_and_other_commands_are_passed_over(cli):
    call = cli("induct", "m.rm", "--format", "json", m=MODEL)
    answers = [(each["name"], each["inductive"], each["fails_at"]) for each in call.json["inductions"]]
    assert (call.status, answers) == (1, [("Off", True, None), ("Lit", False, "start")])


def test_the_status_says_whether_a_chosen_invariant_is_inductive(cli):
    call = cli("induct", "m.rm", "-c", "Off", m=MODEL)
    assert call.status == 0 and call.out.startswith("induct Off: inductive")
    call = cli("induct", "m.rm", "-c", "Few")
    assert call.status == 2 and "m.rm:5" in call.err and "not a check of an invariant" in call.err
