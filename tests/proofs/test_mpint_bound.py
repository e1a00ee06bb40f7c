"""mpint's waits are too long for one proof, so each part is proved against the others' claims.

1. The port waits long only while the fast path is *finishing*: busy, and given no command.
2. A finishing fast path starts only the jobs in its queue, and is never long without one.
3. Each of the stepper's jobs ends, in one final step, given the steady length that those two show.
4. The datapath releases each job a fixed time after that step, and has soon written it.
5. Any signals that keep the second and third claims finish within `wait_bound`.

Of the sequencer, they assume only that it does nothing until it is started.
"""

import pytest
from amaranth import Cat, Module, Mux, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from litegf.gateware.mpint import Mpint, montgomery, runner
from litegf.gateware.mpint.component import MpintComponent
from litegf.gateware.mpint.datapath import NOTICE, Datapath, drain
from litegf.gateware.mpint.operations import MAX_DIGITS
from litegf.gateware.mpint.parameters import IDLE_WAIT, WAITED_JOBS
from litegf.gateware.mpint.steps import Stepper, product_steps
from tests.proofs.checker import BDD, PDR, Proof
from tests.proofs.rules import fires, waits

# Cycles of a wait at the port before the fast path has to be finishing, and after it has stopped.
BEFORE, AFTER = 8, 12
# Cycles from the stepper's asking for a job to the last step of the one before, and on from that.
TO_FINAL, TO_RELEASE = 2, drain(dsp=True) - NOTICE
LONGEST_JOB = product_steps(MAX_DIGITS, square=False)


def briefly(proof, cycles, condition):
    """`lasts_at_most` in unary, in which the model checker can follow a pipeline."""
    run = Signal(cycles)
    proof.m.d.sync += run.eq(Mux(condition, Cat(1, run), 0))
    return ~(condition & run[-1])


def suppose(proof, condition):
    """Assumes it, and resets a run that breaks it, or a BDD would go through all its states."""
    proof.assume(condition)
    with proof.m.If(proof.past(~condition)):
        proof.m.d.comb += ResetSignal().eq(1)


def watch(monkeypatch, module, name, part):
    monkeypatch.setattr(module, name, lambda *arguments, **options: part)
    return part


def is_at_rest(proof, unit):
    took = fires(unit.command)
    return ~unit.busy & ~proof.past(took) & ~proof.past(took, 2)


def rests_until_a_command(proof, unit):
    at_rest = is_at_rest(proof, unit)
    return (~at_rest | unit.command.ready) & ~(proof.past(at_rest) & unit.busy)


def gives_words(proof, part):
    return part.word.valid == proof.past(part.access.valid & ~part.access.p.write, 2)


def has_no_job(stepper):
    return stepper.job.ready & ~stepper.job.valid


def is_final(step):
    return step.valid & step.p.effect.tag.final


def has_a_job(proof, job):
    running = Signal()
    proof.m.d.sync += running.eq(Mux(job.ready, job.valid, running))
    return running


def was_within(proof, cycles, event):
    left = Signal(range(cycles + 1))
    proof.m.d.sync += left.eq(Mux(event, cycles, left - left.any()))
    return left.any()


def releases_each_once(proof, ended, released):
    """All that the fast path needs of a fixed delay, in far fewer states."""
    pending = Signal(range(TO_FINAL + TO_RELEASE + 1))
    proof.m.d.sync += pending.eq(pending + ended - released)
    return Mux(pending.any(), was_within(proof, TO_FINAL + TO_RELEASE, ended), ~released)


def drains_after_a_release(proof, path):
    lately = was_within(proof, NOTICE + MAX_DIGITS - 1, path.released)
    return ~path.draining | lately & proof.past(path.draining | path.released)


def waits_only_for_jobs(proof, finishing, idle, has_job):
    jobs = Signal(range(WAITED_JOBS + 2))
    proof.m.d.sync += jobs.eq(Mux(finishing, jobs + (idle & has_job), 0))
    return proof.lasts_at_most(IDLE_WAIT, finishing & idle & ~has_job) & (jobs <= WAITED_JOBS)


def jobs_end(proof, idle):
    return proof.lasts_at_most(LONGEST_JOB - 1, ~idle)


def broken_at_the_port(monkeypatch):
    sequencer = watch(monkeypatch, runner, "Sequencer", runner.Sequencer(runner.rom()))
    component = Mpint().create()
    unit = component._montgomery
    proof = Proof(component, cut="c:montgomery c:sequencer c:multiplier")
    proof.assume(rests_until_a_command(proof, unit) & gives_words(proof, unit))
    proof.assume(proof.past(sequencer.busy | sequencer.start), when=sequencer.busy)
    proof.assume(sequencer.busy, when=sequencer.operation.valid)

    unanswered, waiting = waits(proof, component.port)
    finishing, stopped = unit.busy & ~fires(unit.command), Signal()
    late = ~briefly(proof, BEFORE, waiting)
    proof.m.d.sync += stopped.eq(waiting & stopped | late & ~finishing)
    proof.claim("bound", waiting, when=unanswered)
    proof.claim("bound", briefly(proof, AFTER - 1, waiting & stopped))
    proof.claim("length", is_at_rest(proof, unit), when=unit.top != proof.past(unit.top))
    return proof.broken()


def broken_in_the_fast_path(monkeypatch, engine=BDD):
    stepper = watch(monkeypatch, montgomery, "Stepper", Stepper())
    path = watch(monkeypatch, montgomery, "Datapath", Datapath(dsp=True))
    unit, job = montgomery.MontgomeryUnit(dsp=True), stepper.job
    # Any operation may be a swap, and may need any other's result.
    proof = Proof(unit, cut="c:stepper c:datapath top.component/t:$eq")
    running = has_a_job(proof, job)
    suppose(proof, (running | job.ready) & drains_after_a_release(proof, path))
    suppose(proof, releases_each_once(proof, job.ready & running, path.released))
    finishing = unit.busy & ~fires(unit.command)
    proof.claim("drains", waits_only_for_jobs(proof, finishing, job.ready, job.valid))
    proof.claim("rests", rests_until_a_command(proof, unit))
    proof.claim("length", has_no_job(stepper), when=is_at_rest(proof, unit))
    return proof.broken(engine)


def broken_in_the_stepper():
    stepper = Stepper()
    proof = Proof(stepper)
    steady = proof.past(Cat(1)) & (stepper.top == proof.past(stepper.top))
    suppose(proof, stepper.tick & (steady | has_no_job(stepper)))
    proof.claim("bound", jobs_end(proof, stepper.job.ready))
    running, ready = has_a_job(proof, stepper.job), stepper.job.ready
    proof.claim("idle", running | ready)
    proof.claim("final", is_final(stepper.step) == proof.past(ready & running, TO_FINAL))
    return proof.broken(BDD)


def broken_in_the_datapath():
    path = Datapath(dsp=True)
    proof = Proof(path, cut="c:multiplier")
    proof.claim("releases", path.released == proof.past(is_final(path.step), TO_RELEASE))
    proof.claim("drains", drains_after_a_release(proof, path))
    proof.claim("words", gives_words(proof, path))
    return proof.broken()


class FreeSignals(wiring.Component):
    finishing: In(1)
    idle: In(1)
    has_job: In(1)

    def elaborate(self, platform):
        return Module()


def broken_by_their_sum(bound):
    free = FreeSignals()
    proof = Proof(free)
    suppose(proof, waits_only_for_jobs(proof, free.finishing, free.idle, free.has_job))
    suppose(
        proof, jobs_end(proof, free.idle) & (free.idle | ~proof.past(free.idle & ~free.has_job))
    )
    proof.claim("bound", proof.lasts_at_most(bound - BEFORE - AFTER, free.finishing))
    return proof.broken(BDD)


def test_the_datapath_releases_every_job():
    assert broken_in_the_datapath() is None


def test_a_fixed_delay_releases_each_job_once():
    free = FreeSignals()
    proof = Proof(free)
    released = proof.past(free.idle, TO_FINAL + TO_RELEASE)
    proof.claim("once", releases_each_once(proof, free.idle, released))
    assert proof.broken(BDD) is None


@pytest.mark.long
def test_the_fast_path_drains(monkeypatch):
    assert broken_in_the_fast_path(monkeypatch) is None


@pytest.mark.long
def test_it_would_not_if_it_counted_a_job_twice(plant, monkeypatch):
    plant(montgomery.MontgomeryUnit.elaborate, "started & ~datapath.released", "started")
    assert broken_in_the_fast_path(monkeypatch, PDR) == "drains"


@pytest.mark.long
def test_the_port_waits_for_nothing_else(monkeypatch):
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
def test_the_claims_give_the_bound():
    assert broken_by_their_sum(Mpint().wait_bound) is None


@pytest.mark.long
def test_they_do_not_give_one_of_a_job_less():
    assert broken_by_their_sum(Mpint().wait_bound - LONGEST_JOB) == "bound"
