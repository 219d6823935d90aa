import { SPARK_PLANS } from '../../model/conventions/spark.js';
import type { EngineDescriptor } from '../descriptor.js';

export const spark: EngineDescriptor<'spark'> = {
  name: 'spark',
  conventions: SPARK_PLANS,
  statesColumns: true,
  open: async (config, settings) => (await import('./spark-engine.js')).openSpark(config, settings),
  starter: {
    dialect: 'spark',
    workflowSteps: [
      { uses: 'actions/setup-java@v5', with: { distribution: 'temurin', 'java-version': 17 } },
      { uses: 'actions/setup-python@v6', with: { 'python-version': '3.12' } },
      { run: 'pip install pyspark==4.1.2' },
    ],
  },
};
