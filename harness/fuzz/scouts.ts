export type { FuzzRoundRequest as ScoutRequest } from './parallel-rounds.js';
