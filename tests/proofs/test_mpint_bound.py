"""mpint's waits are too long for one proof, so four share the work.

1. The fast path is never busy for long without a job.
2. Given that, a wait at the port spans only the starts of the jobs in the queue, and the stepper
   is never without one in it for long. That holds whatever the programs are.
3. Every job of the stepper ends, given the steady length that the second proof also shows.
4. Any signals that keep those two claims keep `wait_bound`.
"""

from dataclasses import replace

import pytest
from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from litegf.gateware.mpint import Mpint, montgomery
from litegf.gateware.mpint.component import MpintComponent
from litegf.gateware.mpint.operations import MAX_DIGITS
from litegf.gateware.mpint.parameters import IDLE_WAIT, WAITED_JOBS
from litegf.gateware.mpint.steps import Stepper, product_steps
from tests.proofs.checker import BDD, Proof
from tests.proofs.cores.mpint import DEFAULT
from tests.proofs.rules import waits

DRAIN_WAIT = 40
# The sequencer stays, since it must not start by itself. Its ROM gives any word.
CUT = DEFAULT.cut.replace("c:sequencer", "")


def briefly(proof, cycles, condition):
    """`lasts_at_most` in unary, in which the model checker can follow a pipeline."""
    run = Signal(cycles)
    proof.m.d.sync += run.eq(Mux(condition, Cat(1, run), 0))
    return ~(condition & run[-1])


def drains(proof, unit, stepper):
    without_a_job = stepper.job.ready & ~stepper.job.valid
    return briefly(proof, DRAIN_WAIT, unit.busy & without_a_job)


def keeps_its_length(proof, stepper):
    return stepper.job.ready & ~stepper.job.valid | (stepper.top == proof.past(stepper.top))


def waits_only_for_jobs(proof, waiting, idle, has_job):
    jobs = Signal(range(WAITED_JOBS + 2))
    proof.m.d.sync += jobs.eq(Mux(waiting, jobs + (idle & has_job), 0))
    return briefly(proof, IDLE_WAIT, waiting & idle & ~has_job) & (jobs <= WAITED_JOBS)


def jobs_end(proof, idle, stepping):
    longest = product_steps(MAX_DIGITS, square=False)
    steps = Signal(range(longest + 2))
    proof.m.d.sync += steps.eq(Mux(idle, 0, steps + stepping))
    return idle | (steps < longest)


def works_only_on_jobs(proof, idle, has_job):
    return idle | ~proof.past(idle & ~has_job)


def watched_stepper(monkeypatch):
    stepper = Stepper()
    monkeypatch.setattr(montgomery, "Stepper", lambda: stepper)
    return stepper


def broken_in_the_fast_path(monkeypatch):
    stepper, unit = watched_stepper(monkeypatch), montgomery.MontgomeryUnit(dsp=True)
    proof = Proof(unit, cut=DEFAULT.cut)
    proof.claim("drains", drains(proof, unit, stepper))
    return proof.broken()


def broken_at_the_port(monkeypatch):
    stepper = watched_stepper(monkeypatch)
    proof, component = replace(DEFAULT, cut=CUT).prepare()
    proof.assume(drains(proof, component._montgomery, stepper))
    unanswered, unready = waits(proof, component.port)
    job = stepper.job
    proof.claim("bound", unready, when=unanswered)
    proof.claim("bound", waits_only_for_jobs(proof, unready, job.ready, job.valid))
    proof.claim("length", keeps_its_length(proof, stepper))
    proof.claim("steps", stepper.tick)
    return proof.broken()


def broken_in_the_stepper():
    stepper = Stepper()
    proof, job = Proof(stepper), stepper.job
    proof.assume(keeps_its_length(proof, stepper) & stepper.tick)
    proof.claim("bound", jobs_end(proof, job.ready, stepper.tick))
    proof.claim("idle", works_only_on_jobs(proof, job.ready, job.valid))
    return proof.broken(BDD)


class FreeSignals(wiring.Component):
    waiting: In(1)
    idle: In(1)
    has_job: In(1)

    def elaborate(self, platform):
        return Module()


def broken_by_their_sum(bound):
    free = FreeSignals()
    proof = Proof(free)
    proof.assume(waits_only_for_jobs(proof, free.waiting, free.idle, free.has_job))
    proof.assume(jobs_end(proof, free.idle, 1))
    proof.assume(works_only_on_jobs(proof, free.idle, free.has_job))
    proof.claim("bound", proof.lasts_at_most(bound, free.waiting))
    return proof.broken(BDD)


@pytest.mark.long
def test_the_fast_path_drains(monkeypatch):
    assert broken_in_the_fast_path(monkeypatch) is None


@pytest.mark.long
def test_it_would_not_if_it_counted_a_job_twice(plant, monkeypatch):
    plant(montgomery.MontgomeryUnit.elaborate, "started & ~datapath.released", "started")
    assert broken_in_the_fast_path(monkeypatch) == "drains"


@pytest.mark.long
def test_it_waits_for_nothing_but_its_jobs(monkeypatch):
    assert broken_at_the_port(monkeypatch) is None


@pytest.mark.long
def test_it_would_hang_if_it_did_not_answer_a_refusal(plant, monkeypatch):
    plant(MpintComponent.elaborate, " | refused & owed", "")
    assert broken_at_the_port(monkeypatch) == "bound"


@pytest.mark.long
def test_every_job_ends():
    assert broken_in_the_stepper() is None


@pytest.mark.long
def test_one_would_not_if_it_missed_its_last_column(plant):
    plant(Stepper._walk, "closes & (remaining == 1)", "closes & (remaining == 16)")
    assert broken_in_the_stepper() == "bound"


@pytest.mark.long
def test_the_two_claims_give_the_bound():
    assert broken_by_their_sum(Mpint().wait_bound) is None


@pytest.mark.long
def test_they_do_not_give_one_of_a_job_less():
    job = product_steps(MAX_DIGITS, square=False)
    assert broken_by_their_sum(Mpint().wait_bound - job) == "bound"
