import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { ScratchSuite } from '../../../testing/scratch-suite.js';
import { Spawned, until } from '../../../testing/spawn-cli.js';

export const python = process.env.PLANLOCK_TEST_PYTHON;

const runPython = (args: string[], cwd?: string): string => execFileSync(python!, args, { cwd, encoding: 'utf8' });

const sparkHome = (): string =>
  runPython(['-c', 'import importlib.util as u; print(*u.find_spec("pyspark").submodule_search_locations)']).trim();

/** Builds `extension.jar`, whose class `Extension` adds the rule `SkipSort`. `skips` is a Java condition on `sort`. */
export function buildExtension(suite: ScratchSuite, skips: string): void {
  suite.write({
    'Extension.java': `
      import org.apache.spark.sql.catalyst.plans.logical.Sort;
      import org.apache.spark.sql.catalyst.trees.TreeNode;
      import scala.runtime.AbstractFunction1;

      public class Extension extends AbstractFunction1 {
        public Object apply(Object extensions) {
          ((org.apache.spark.sql.SparkSessionExtensions) extensions).injectOptimizerRule(new AbstractFunction1() {
            public Object apply(Object session) { return new SkipSort(); }
          });
          return scala.runtime.BoxedUnit.UNIT;
        }

        static class SkipSort extends org.apache.spark.sql.catalyst.rules.Rule {
          public TreeNode apply(TreeNode plan) {
            if (!(plan instanceof Sort)) return plan;
            Sort sort = (Sort) plan;
            return ${skips} ? (TreeNode) sort.child() : plan;
          }
        }
      }`,
  });
  compileExtension(suite);
}

/** Builds `extension.jar` from the suite's `Extension.java`. */
export function compileExtension(suite: ScratchSuite): void {
  suite.write({
    // Spark comes with a Java compiler, and a JRE with none.
    'Build.py': `
import glob, os, subprocess, sys, zipfile
jars = os.pathsep.join(glob.glob(sys.argv[1] + "/jars/*.jar"))
compiler = "org.codehaus.commons.compiler.samples.CompilerDemo"
subprocess.run(["java", "-XX:TieredStopAtLevel=1", "-cp", jars, compiler, "-rebuild", "-classpath", jars, "Extension.java"], check=True)
with zipfile.ZipFile("extension.jar", "w") as jar:
    for name in glob.glob("*.class"):
        jar.write(name)
        os.remove(name)`,
  });
  runPython(['Build.py', sparkHome()], suite.dir);
}

/** A standalone master with one worker, on loopback, until the test ends. Gives its address. */
export async function startCluster({ dir }: ScratchSuite): Promise<string> {
  const home = sparkHome();
  const env = {
    SPARK_HOME: home,
    SPARK_LOCAL_IP: '127.0.0.1',
    SPARK_LOCAL_DIRS: dir,
    SPARK_SCALA_VERSION: '2.13',
    SPARK_DAEMON_JAVA_OPTS: '-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false',
  };
  const start = async (role: string, args: string[], ready: RegExp): Promise<string> => {
    const onLoopback = ['--host', '127.0.0.1', '--port', '0', '--webui-port', '0'];
    const command = [join(home, 'bin/spark-class'), `org.apache.spark.deploy.${role}`, ...onLoopback, ...args];
    const daemon = new Spawned(command, { cwd: dir, env });
    await until(() => ready.test(daemon.stderr) || daemon.child.exitCode !== null);
    const [found] = ready.exec(daemon.stderr) ?? [];
    if (found === undefined) throw new Error(`${role} did not start: ${daemon.stderr}`);
    return found;
  };
  const master = await start('master.Master', [], /spark:\/\/127\.0\.0\.1:\d+(?=\s)/);
  await start('worker.Worker', ['--cores', '1', '--work-dir', dir, master], /Successfully registered/);
  return master;
}
