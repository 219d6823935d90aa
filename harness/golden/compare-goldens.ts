import { isDeepStrictEqual } from 'node:util';
import { at } from '../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../src/base/tree.js';
import type { Counts } from '../model/engine.js';
import type { Golden } from '../model/golden.js';
import { isSameOnOtherVersion } from './across-versions.js';
import { WORK_KEYS } from './print-golden.js';
import { ESTIMATE_KEYS } from './tree-text.js';

function sameAttribute(a: Attribute, b: Attribute | undefined): boolean {
  if (typeof a === 'string' || typeof b !== 'object') return a === b;
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** Engines print costs to two places, so the last digit may turn over for nothing. */
const ROUNDING = 0.0101;

export const isWithin = (tolerance: number, stored: number, actual: number): boolean =>
  Math.abs(actual - stored) <= Math.max(tolerance * Math.abs(stored), ROUNDING);

function sameEstimate(stored: number | undefined, actual: number | undefined, tolerance: number): boolean {
  if (tolerance === Infinity || stored === actual || Object.is(stored, actual)) return true;
  if (stored === undefined || actual === undefined || !Number.isFinite(stored)) return false;
  return isWithin(tolerance, stored, actual);
}

function samePlan(stored: PlanNode, actual: PlanNode, tolerance: number): boolean {
  const attributes = Object.entries(stored.attributes);
  return (
    stored.operator === actual.operator &&
    attributes.length === Object.keys(actual.attributes).length &&
    attributes.every(([key, value]) => sameAttribute(value, actual.attributes[key])) &&
    ESTIMATE_KEYS.every((key) => sameEstimate(stored.estimates?.[key], actual.estimates?.[key], tolerance)) &&
    stored.children.length === actual.children.length &&
    stored.children.every((child, index) => samePlan(child, at(actual.children, index), tolerance))
  );
}

const figuresOf = (counts: Counts | undefined): unknown =>
  counts && [{ ...counts.evaluations }, WORK_KEYS.map((key) => counts.work[key]), { ...counts.operatorRows }];

/** Whether there is no drift. An estimate may move by `tolerance` of the stored one. Provenance only tells of an upgrade. */
export function goldensMatch(stored: Golden, actual: Golden, tolerance: number): boolean {
  return (
    stored.invalid === actual.invalid &&
    isDeepStrictEqual(figuresOf(stored.counts), figuresOf(actual.counts)) &&
    (samePlan(stored.plan, actual.plan, tolerance) || isSameOnOtherVersion(stored, actual))
  );
}

/** For two stored goldens. */
export const warningsOnFormats = (before: Golden, after: Golden): string[] =>
  before.format === after.format ? [] : ['one side has format 1, so what format 2 added shows as a difference'];
