import relmodel


def test_tuples_that_no_constraint_mentions_are_left_out():
    model = relmodel.loads(
        """
        sig P, M {} sig S { holds, waits: P -> M }
        run { some s: S | all p: P | some p.(s.waits) } for exactly 20 S, exactly 20 P, exactly 20 M
        """
    )
    instance = model.solve(0).instance
    assert (len(instance["holds"]), len(instance["waits"])) == (1, 20)
