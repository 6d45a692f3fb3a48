"""Seeded random work at the desk, against a model of what the lawyer last chose.

DESK_SEEDS=100-200 runs those seeds in place of the usual few. A failure prints the steps.
"""

import os
import random
from collections import defaultdict
from dataclasses import dataclass, field

import pytest

from comparisons.models import Comparison, Seat, Skip, Vote
from comparisons.rating.voting import side_of
from tests.support.answers import SYSTEMS, answer_rows
from tests.support.desk import Network, centre_of, wait
from tests.support.studies import open_study

FIRST_SEED, LAST_SEED = map(int, os.environ.get("DESK_SEEDS", "1-1").split("-"))
STEPS = 30
SCREENS = {
    "desktop": {"width": 1280, "height": 720},
    "phone": {"width": 390, "height": 760, "has_touch": True, "is_mobile": True},
}
KEYS = {"left": "1", "right": "2", "tie": "3", "both_bad": "4"}

# Counts a page's requests until it has had their replies.
COUNT_REQUESTS = """
    window.requests = 0;
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function (body) {
        requests++;
        this.addEventListener("loadend", () => requests--);
        send.call(this, body);
    };
    const plainFetch = fetch;
    window.fetch = async (...what) => {
        requests++;
        try {
            const reply = await plainFetch(...what);
            const text = await reply.clone().text();
            return Object.assign(reply, { text: async () => text });
        } finally {
            requests--;
        }
    };
"""


@dataclass
class Meant:
    """What the lawyer did on one seat."""

    votes: list = field(default_factory=list)  # each a choice and its comment
    skips: dict = field(default_factory=dict)  # the note last given for each reason
    last: str = ""  # "vote", or a reason to skip


class Lawyer:
    """Works at random, and notes down only what was meant. Knows nothing of the outbox."""

    def __init__(self, page, seed):
        self.draw = random.Random(seed)
        self.page = page
        self.desk_url = page.url
        self.is_on_phone = page.viewport_size["width"] < 800
        self.network = Network(page.context)
        self.meant = defaultdict(Meant)
        self.words = (f"word{number}." for number in range(1000))
        self.is_offline = False
        page.context.add_init_script(COUNT_REQUESTS)
        page.reload()

    def work(self):
        weights = {
            self.vote: 6,
            self.vote_twice: 4,
            self.comment: 3,
            self.skip: 3,
            self.close_a_panel: 2,
            self.go_back: 2,
            self.reload: 2,
            self.change_tab: 2,
            self.change_network: 5,
            self.let_a_lost_request_arrive: 1,
            self.think: 1,
        }
        for _step in range(STEPS):
            (act,) = self.draw.choices(list(weights), list(weights.values()))
            self.look()
            print(act.__name__, self.seat()[:6], end=" ")
            act()
            print()
        self.reconnect()

    # Seeing and waiting

    def seat(self):
        return self.page.evaluate("document.querySelector('#answers').dataset.token").split("-")[0]

    def typed(self):
        return self.page.locator("#vote [name=comment]").input_value()

    def is_back(self):
        return "/earlier/" in self.page.url

    def settle(self):
        """Until every request that is not being held has been answered, in every tab."""
        quiet = 0
        for _attempt in range(3000):
            open_requests = sum(tab.evaluate("window.requests") for tab in self.page.context.pages)
            quiet = quiet + 1 if open_requests <= len(self.network.held) else 0
            if quiet == 2:
                return
            self.page.wait_for_timeout(5)
        raise AssertionError("A request was never answered")

    def look(self):
        """Until one pair has stayed in view long enough to be voted on."""
        self.settle()
        while True:
            before = self.page.evaluate_handle("document.querySelector('#answers')")
            came_by_itself = self.page.locator("#desk[data-time-to-see='1500']").count()
            wait(self.page, 1600 if came_by_itself else 600)
            self.settle()
            if before.evaluate("answers => answers.isConnected"):
                return

    def tap(self, place):
        if self.is_on_phone:
            self.page.touchscreen.tap(*place)
        else:
            self.page.mouse.click(*place)

    def place_of(self, selector):
        return centre_of(self.page.locator(selector))

    def is_by_key(self):
        return not self.is_on_phone and self.draw.random() < 0.7

    # Steps

    def vote(self):
        """Returns a way to press again."""
        choice = self.draw.choice(list(KEYS))
        meant = self.meant[self.seat()]
        meant.votes.append((choice, self.typed()))
        meant.last = "vote"
        print(meant.votes[-1], end=" ")
        if self.is_by_key():
            self.page.keyboard.press(KEYS[choice])
            return lambda: self.page.keyboard.press(self.draw.choice("1234l"))
        place = self.place_of(f"#vote [value={choice}]")
        self.tap(place)
        return lambda: self.tap(place)

    def vote_twice(self):
        press_again = self.vote()
        for _press in range(self.draw.choice([1, 1, 4])):
            self.settle()
            wait(self.page, self.draw.choice([30, 120, 250]))
            press_again()

    def comment(self):
        meant = self.meant[self.seat()]
        is_waiting = self.page.locator("#vote.waiting").count()
        switch = self.page.locator(".remarks-switch[aria-expanded=false]")
        if switch.is_visible():
            self.tap(centre_of(switch))
        word = next(self.words)
        text = self.typed() + word
        self.page.locator("#vote [name=comment]").fill(text, force=True)
        self.page.keyboard.press("Escape")
        print(word, end=" ")
        if is_waiting and meant.last == "vote":
            meant.votes.append((meant.votes[-1][0], text))
        elif is_waiting and meant.last != "later":
            meant.skips[meant.last] += f" {text}"

    def skip(self):
        if self.is_back():
            return
        meant = self.meant[self.seat()]
        why = self.draw.choice(["later", "later", "field", "conflict", "problem", "problem"])
        print(why, end=" ")
        if why == "later" and self.is_by_key():
            meant.last = why
            meant.skips.setdefault(why, "")
            self.page.keyboard.press("l")
            return
        self.tap(self.place_of(".tools [popovertarget=skipping]"))
        seat = self.seat()
        self.look()
        if self.seat() != seat:  # what was waiting has got through meanwhile
            return
        box = self.page.locator("#skip textarea")
        if why == "problem":
            box.fill(box.input_value() + next(self.words))
        meant.last = why
        meant.skips[why] = box.input_value() + " " + ("" if why == "later" else self.typed())
        self.tap(self.place_of(f"#skip [value={why}]"))

    def close_a_panel(self):
        """With a tap, or two, on a vote button under the dimmed page."""
        place = self.place_of(f"#vote [value={self.draw.choice(list(KEYS))}]")
        self.tap(self.place_of(".tools [popovertarget=guidelines]"))
        self.look()
        if not self.is_on_phone:
            self.page.keyboard.press(self.draw.choice("1234l"))
            self.look()
        for _tap in range(self.draw.choice([1, 2])):
            self.tap(place)
            wait(self.page, 150)

    def go_back(self):
        if self.is_offline:
            return
        if self.is_back():
            self.open(self.desk_url)
            return
        self.open(self.desk_url + "earlier/1/")
        self.settle()
        if self.is_back() and not self.page.locator("#vote.waiting").count():
            stored = Vote.objects.filter(seat=self.seat()).latest("pk")
            assert self.typed() == stored.comment

    def reload(self):
        if not self.is_offline:
            self.open(self.page.url)

    def open(self, url):
        self.drop_held_requests()
        self.page.goto(url)
        if self.draw.random() < 0.3:  # a press meant for the page before
            self.tap(self.place_of("#vote [value=tie]"))

    def drop_held_requests(self):
        """Leaving the page, or going offline, cuts off the requests that are on their way."""
        if self.network.mode == "slow":
            self.network.set("request lost")
            self.settle()
            self.network.set("slow")

    def change_tab(self):
        if self.is_offline or self.is_back():
            return
        others = [tab for tab in self.page.context.pages if tab != self.page]
        self.page = others[0] if others else self.page.context.new_page()
        if not others:
            self.page.goto(self.desk_url)
        self.page.bring_to_front()

    def change_network(self):
        mode = self.draw.choice(["up", "up", "offline", "request lost", "reply lost", "slow"])
        print(mode, end=" ")
        self.is_offline = mode == "offline"
        if self.is_offline:
            self.drop_held_requests()
        self.network.set(mode)
        self.settle()
        self.page.context.set_offline(self.is_offline)

    def let_a_lost_request_arrive(self):
        if self.network.lost:
            self.network.deliver(self.draw.choice(self.network.lost))

    def think(self):
        wait(self.page, 16_000)

    def reconnect(self):
        self.network.set("up")
        self.page.context.set_offline(False)
        for _attempt in range(100):
            self.settle()
            if not self.page.evaluate("Object.keys(localStorage).join().includes(':outbox:')"):
                return
            self.think()
        raise AssertionError("The outbox never emptied")


def words_in(text):
    return set(text.replace(".", " ").split())


def check_votes(seat, meant, has_arrived):
    stored = Vote.objects.filter(seat=seat).order_by("pk")
    said = [(side_of(vote.choice, vote.swapped), vote.comment) for vote in stored]
    assert set(said) <= set(meant.votes), "a vote was invented"
    counted = [one for one, vote in zip(said, stored, strict=True) if vote.kind == seat.kind]
    if meant.last == "vote":
        assert said[-1:] == meant.votes[-1:], "the last vote was lost"
    if "conflict" in meant.skips:
        assert not counted, "a vote counts despite a conflict"
    elif meant.last == "vote":
        assert counted == meant.votes[-1:], "the last vote does not count"
    elif not has_arrived:
        assert not said, "a vote was stored although the pair was then skipped"


def check_skips(pair, meant):
    stored = defaultdict(set)
    for skip in Skip.objects.filter(comparison=pair):
        stored[skip.why] |= words_in(skip.comment)
    assert set(stored) <= set(meant.skips), "a skip was invented"
    for why, note in meant.skips.items():
        if why != "later" or meant.last == "later" or note.strip():
            assert why in stored, "a skip was lost"
            assert words_in(note) <= stored[why], "a note was lost"


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_no_choice_is_lost_and_none_is_invented(at_desk, screen, seed):
    round = open_study(answer_rows(STEPS + 5, SYSTEMS[:2]))
    lawyer = Lawyer(at_desk(round, **SCREENS[screen]), f"{screen} {seed}")
    lawyer.work()
    on_pair = defaultdict(Meant)
    for seat in Seat.objects.all():
        meant = lawyer.meant[seat.pk.hex]
        bodies = [body for body in lawyer.network.delivered if seat.pk.hex in body]
        check_votes(seat, meant, has_arrived=any("choice=" in body for body in bodies))
        if meant.last:
            on_pair[seat.comparison_id] = meant
    for pair in Comparison.objects.all():
        check_skips(pair, on_pair[pair.pk])
