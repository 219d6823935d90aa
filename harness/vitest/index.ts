export { testRule } from './rule-tester.js';
export { testSuite, type SuiteTestOptions } from './suite-tester.js';
