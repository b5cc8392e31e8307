// The FairScheduler's allocation file travels as a setting, so it is stored and refreshed as every other one is.
import { setting } from './configuration.ts';
import { text } from './values.ts';

export const ALLOCATION_FILE_NAME = 'fair-scheduler.xml';

export const allocationFile = setting('yarn.scheduler.fair.allocation.file', text);
export const allocationText = setting('yarn.scheduler.fair.allocation.text', text);
