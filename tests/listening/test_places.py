from listening_studies import TOKEN, Client, consenting, start


def standing(test):
    return [(one["place"], one["doubles"]) for one in test.overview()["people"]]


def test_bringing_back_shows_the_doubled_place_and_newcomers_restore_the_balance():
    test = start("sentences")  # Two conditions, so two places.
    consenting(test)
    test.set_aside("listener-01", True)
    assert standing(test) == [(1, [])]
    consenting(test)
    assert standing(test) == [(1, ["listener-02"]), (1, [])]
    test.set_aside("listener-01", False)
    assert standing(test) == [(1, ["listener-02"]), (1, ["listener-01"])]
    consenting(test), consenting(test)
    assert standing(test) == [(1, ["listener-02"]), (1, ["listener-01"]), (2, []), (2, [])]


def test_a_design_that_is_the_same_for_all_has_no_places():
    test = start("closed-set")
    consenting(test)
    assert "place" not in test.overview()["people"][0]


def test_an_invitation_that_is_sent_again_adds_nobody():
    test = start("closed-set")
    experimenter = Client(test, TOKEN)
    for key in ("one", "one", "another"):
        experimenter.post("experimenter/test/people", count=2, key=key)
    assert len(test.overview()["people"]) == 4
