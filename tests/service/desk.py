"""A worker's steps, taken by hand."""

import json

from redraft_core.stage import STAGE_NAMES
from redraft_jobs import batches, claims, erasure
from redraft_jobs.access import Caller
from redraft_jobs.recovery import recover
from redraft_jobs.roster import Replica, Roster
from redraft_jobs.settings import Settings
from redraft_jobs.submission import Submission, submit_batch
from redraft_jobs.tables import chunks
from redraft_jobs.tenants import create_key
from tests.service.toys import Toy

SCHOOL = Caller("school")


def replica(stage, edition="v1"):
    return Replica(f"{stage}-{edition}", stage, edition, "unused", capacity=1)


def crew(edition, stages=STAGE_NAMES):
    return tuple(replica(stage, edition) for stage in stages)


class Desk:
    def __init__(self, ledger):
        self.ledger = ledger
        self.roster = Roster(crew("v1"))

    def submit(self, pairs, tenant="school", teacher=None):
        create_key(self.ledger, tenant)
        return submit_batch(self.ledger, Settings(), Caller(tenant, teacher), Submission(pairs))

    def claim(self, stage, edition="v1", most=1, alone=True):
        return claims.claim(self.ledger, replica(stage, edition), self.roster, most, 600, alone)

    def outputs(self, claim, edition="v1"):
        stage = Toy(claim.stage, model=edition)
        items = claims.read_items(self.ledger, claim, stage.takes)
        return dict(zip(items, stage(list(items.values())), strict=True))

    def work(self, stage, edition="v1"):
        taken = self.claim(stage, edition)
        for claim in taken:
            assert claims.commit(self.ledger, claim, self.outputs(claim, edition))
        return taken

    def drain(self, edition="v1"):
        while [claim for stage in STAGE_NAMES for claim in self.work(stage, edition)]:
            pass

    def crash(self):
        with self.ledger.write() as db:
            db.execute(chunks.update().where(chunks.c.leased_until > 0).values(leased_until=1))
        recover(self.ledger, self.roster)

    def cancel(self, batch_id):
        batches.cancel_batch(self.ledger, SCHOOL, batch_id)

    def erase_pair(self, batch_id, pair_id):
        return erasure.erase_pair(self.ledger, SCHOOL, batch_id, pair_id)

    def batch(self, batch_id):
        return batches.get_batch(self.ledger, SCHOOL, batch_id)

    def records(self, batch_id):
        pages = batches.read_results(self.ledger, SCHOOL, batch_id, 0, False)
        return [json.loads(record) for page in pages for record in page]
