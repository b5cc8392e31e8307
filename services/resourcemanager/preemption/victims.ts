import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Grant } from '../scheduler/claimant.ts';
import { NO_RESOURCES, plus } from '../scheduler/resources.ts';
import type { Donor } from './rules.ts';

/** The containers that may yet be taken during one check, the cheapest loss first. */
export class Victims {
  readonly #donors: Map<Grant, Donor>;
  readonly #taken = new Map<Donor, Resource>();

  /** Those already warned stay first. Otherwise newer ones could keep replacing them, and none would fall due. */
  constructor(donors: readonly Donor[], isWarned: (grant: Grant) => boolean) {
    const tierOf = (grant: Grant): number => {
      if (grant === grant.claim.claimant.masterGrant) return isWarned(grant) ? 3 : 4;
      if (isWarned(grant)) return 0;
      return isBorrowed(grant) ? 1 : 2;
    };
    const ranked = donors.flatMap((donor) =>
      donor.claims
        .flatMap(({ grants }) => [...grants].reverse().sort((a, b) => b.priority - a.priority))
        .map((grant) => ({ grant, donor, tier: tierOf(grant) })),
    );
    this.#donors = new Map(ranked.sort((a, b) => a.tier - b.tier).map(({ grant, donor }) => [grant, donor]));
  }

  *[Symbol.iterator](): Generator<Grant> {
    for (const grant of this.#donors.keys()) {
      if (this.canAdd(grant, [])) yield grant;
      else this.#donors.delete(grant);
    }
  }

  /** Whether its donor can spare it as well as the others, which are not taken yet. */
  canAdd(grant: Grant, others: readonly Grant[]): boolean {
    const donor = this.#donors.get(grant);
    if (donor === undefined || others.includes(grant)) return false;
    if (donor.keepsMasters && grant === grant.claim.claimant.masterGrant) return false;
    const alongside = sizeOf(others.filter((other) => this.#donors.get(other) === donor));
    return donor.canSpare(grant.size, plus(this.#taken.get(donor) ?? NO_RESOURCES, alongside));
  }

  take(grant: Grant): void {
    const donor = this.#donors.get(grant);
    if (donor !== undefined) this.#taken.set(donor, plus(this.#taken.get(donor) ?? NO_RESOURCES, grant.size));
    this.#donors.delete(grant);
  }
}

export function sizeOf(grants: readonly Grant[]): Resource {
  return grants.reduce((sum, { size }) => plus(sum, size), NO_RESOURCES);
}

/** It asked for no label, and was lent a labelled node. */
function isBorrowed({ claim, origin }: Grant): boolean {
  return origin !== undefined && origin.ask.claim !== claim;
}
