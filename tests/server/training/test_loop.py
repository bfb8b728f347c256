import json
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.summary.writer import event_file_writer

from anygame_sdk.outputs import OutputError
from anygame_server.training import Draw, TrainingError, TrainingRun, TrainingStage, checkpoint, train
from support.training import STAGE, Toy, interrupted

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1.checkpoint.safetensors"


def weights(task):
    return torch.cat([parameter.detach().flatten() for parameter in task.model.parameters()])


def logged(folder, tag):
    return [(event.step, event.value) for event in EventAccumulator(str(folder)).Reload().Scalars(tag)]


@pytest.fixture(autouse=True)
def logs_in_order(monkeypatch):
    """TensorBoard orders files by name. Within one second that is by a count, where 10 comes before 9."""
    monkeypatch.setattr(event_file_writer, "_global_uid", event_file_writer.AtomicCounter(100))


@pytest.fixture
def unbroken(tmp_path):
    task = Toy()
    return task, train(task, STAGE, TrainingRun(tmp_path / "unbroken"))


@pytest.mark.parametrize(("done", "number"), [(1, signal.SIGINT), (3, signal.SIGTERM), (4, signal.SIGINT)])
def test_a_stopped_run_resumes_exactly(tmp_path, unbroken, done, number):
    run, handler = TrainingRun(tmp_path / "an été run", validations=0), signal.getsignal(number)
    with pytest.raises(KeyboardInterrupt):
        train(Toy(), STAGE, interrupted(run, done / STAGE.steps, number))
    assert signal.getsignal(number) == handler
    task = Toy()
    assert train(task, STAGE, run) == unbroken[1][done:]
    assert torch.equal(weights(task), weights(unbroken[0]))
    assert [step for step, _ in logged(run.folder / "first", "train/loss")] == list(range(1, 9))


def test_a_crash_while_saving_keeps_the_checkpoint_before(tmp_path, unbroken, monkeypatch):
    def half_written(tensors, path, metadata):
        if json.loads(metadata["anygame_checkpoint"])["step"] < 5:
            return save_file(tensors, path, metadata)
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    run = TrainingRun(tmp_path / "run", save_minutes=0)
    with monkeypatch.context() as patch, pytest.raises(OutputError, match="No space left"):
        patch.setattr(checkpoint, "save_file", half_written)
        train(Toy(), STAGE, run)
    assert not list(run.folder.rglob("*.part"))
    assert train(Toy(), STAGE, run) == unbroken[1][4:]


def test_a_validation_that_fails_loses_no_step(tmp_path, unbroken):
    class Failing(Toy):
        def validate(self):
            raise torch.cuda.OutOfMemoryError

    with pytest.raises(TrainingError, match="out of memory"):
        train(Failing(), STAGE, TrainingRun(tmp_path / "run", validations=2))
    assert train(Toy(), STAGE, TrainingRun(tmp_path / "run")) == unbroken[1][4:]


def test_a_second_ctrl_c_does_not_wait(tmp_path):
    def impatient(stage, share):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    task = Toy()
    with pytest.raises(KeyboardInterrupt):
        train(task, STAGE, TrainingRun(tmp_path, report=impatient))
    assert not task.seen


def test_a_first_version_checkpoint_resumes(tmp_path, unbroken):
    run = TrainingRun(tmp_path / "old")
    run.checkpoint(STAGE).parent.mkdir(parents=True)
    shutil.copy(FIXTURE, run.checkpoint(STAGE))
    assert train(Toy(), STAGE, run) == pytest.approx(unbroken[1][4:], rel=1e-4)


@pytest.mark.parametrize("size", [1, 3])
def test_the_micro_batch_changes_nothing(tmp_path, unbroken, size):
    task = Toy()
    assert train(task, STAGE, TrainingRun(tmp_path / "run", micro_batch=size)) == pytest.approx(
        unbroken[1], rel=1e-5
    )
    torch.testing.assert_close(weights(task), weights(unbroken[0]))


def test_it_is_adamw_with_clipping_a_warm_up_and_a_cosine(tmp_path):
    stage = TrainingStage("plain", 5, {"near": 0.1, "far": 0.02}, batch=2, warmup=2, weight_decay=0.3)
    task, by_hand = Toy(), Toy()
    train(task, stage, TrainingRun(tmp_path, seed=7))
    optimizer = torch.optim.AdamW(
        [{"params": group} for group in by_hand.groups().values()], weight_decay=0.3
    )
    shares = [0.5, 1, 1, 0.75, 0.25]
    for step, share in enumerate(shares):
        optimizer.zero_grad()
        by_hand.loss([Draw(7, "plain", step, sample, 2) for sample in range(2)]).backward()
        assert torch.nn.utils.clip_grad_norm_(by_hand.model.parameters(), 1) > 1 or step
        optimizer.param_groups[0]["lr"], optimizer.param_groups[1]["lr"] = 0.1 * share, 0.02 * share
        optimizer.step()
    torch.testing.assert_close(weights(task), weights(by_hand))
    assert [rate / 0.02 for _, rate in logged(tmp_path / "plain", "rate/far")] == pytest.approx(shares)


def test_each_epoch_has_every_example_once_in_a_new_order(unbroken):
    epochs = [tuple(unbroken[0].seen[start : start + 8]) for start in range(0, 32, 8)]
    assert all(sorted(epoch) == list(range(8)) for epoch in epochs)
    assert len(set(epochs)) == 4


def test_draws_differ_by_seed_purpose_step_and_sample():
    draws = [Draw(0, "a", 0, 0, 2), Draw(1, "a", 0, 0, 2), Draw(0, "b", 0, 0, 2)]
    draws += [Draw(0, "a", 1, 0, 2), Draw(0, "a", 0, 1, 2)]
    assert len({draw.noise([1]).item() for draw in draws}) == 5


def test_stages_share_a_folder_and_finished_ones_only_load(tmp_path):
    stages = [
        TrainingStage("near", 2, {"near": 0.1}, batch=1),
        TrainingStage("far", 2, {"far": 0.1}, batch=1),
    ]
    task, again, start = Toy(), Toy(), Toy().model[1].weight
    train(task, stages[0], TrainingRun(tmp_path))
    assert torch.equal(task.model[1].weight, start)
    train(task, stages[1], TrainingRun(tmp_path))
    assert not torch.equal(task.model[1].weight, start)
    assert [train(again, stage, TrainingRun(tmp_path)) for stage in stages] == [[], []]
    assert torch.equal(weights(again), weights(task))


def test_refresh_validation_and_progress_keep_their_times(tmp_path):
    task, shares = Toy(), []
    train(task, STAGE, TrainingRun(tmp_path, validations=2, report=lambda stage, share: shares.append(share)))
    assert task.refreshed == [3, 6]
    assert shares == [step / 8 for step in range(9)]
    assert [step for step, _ in logged(tmp_path / "first", "validation/size")] == [4, 8]
    assert sorted(path.name for path in tmp_path.glob("first/*.png")) == ["dot-000004.png", "dot-000008.png"]


def test_bf16_computes_in_half_and_keeps_full_weights(tmp_path):
    task, kinds = Toy(), set()
    task.model.bfloat16()[0].register_forward_hook(lambda layer, inputs, output: kinds.add(output.dtype))
    train(task, STAGE, TrainingRun(tmp_path, precision="bf16"))
    assert kinds == {torch.bfloat16}
    assert weights(task).dtype == torch.float32


def test_another_run_is_refused_and_the_first_is_kept(tmp_path, unbroken):
    run = TrainingRun(tmp_path / "unbroken")
    before = run.checkpoint(STAGE).read_bytes()
    with pytest.raises(TrainingError, match="batch was 4 and is now 2; seed was 0 and is now 5"):
        train(Toy(), replace(STAGE, batch=2), replace(run, seed=5))
    with pytest.raises(TrainingError, match="another model's weights"):
        train(Toy(width=5), STAGE, run)
    assert run.checkpoint(STAGE).read_bytes() == before


def test_unreadable_checkpoints_are_explained(tmp_path):
    path = TrainingRun(tmp_path).checkpoint(STAGE)
    path.parent.mkdir()
    for content in (b"", FIXTURE.read_bytes()[:-9]):
        path.write_bytes(content)
        with pytest.raises(TrainingError, match="damaged"):
            train(Toy(), STAGE, TrainingRun(tmp_path))
    save_file({}, path, {"anygame_checkpoint": json.dumps({"version": checkpoint.VERSION + 1})})
    with pytest.raises(TrainingError, match="newer anygame"):
        train(Toy(), STAGE, TrainingRun(tmp_path))


def test_a_loss_that_is_no_number_stops_before_it_spoils_the_weights(tmp_path):
    task = Toy()
    task.shift = torch.full([3], torch.nan)
    with pytest.raises(TrainingError, match="not a finite number at step 1"):
        train(task, STAGE, TrainingRun(tmp_path, save_minutes=0))
    assert torch.equal(weights(task), weights(Toy()))
    assert not TrainingRun(tmp_path).checkpoint(STAGE).exists()


def test_running_out_of_memory_says_what_to_lower(tmp_path):
    class Huge(Toy):
        def loss(self, draws):
            raise torch.cuda.OutOfMemoryError

    with pytest.raises(TrainingError, match="--micro-batch"):
        train(Huge(), STAGE, TrainingRun(tmp_path))
