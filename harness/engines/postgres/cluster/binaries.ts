import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../../../src/base/errors.js';

/** How every program of a cluster is started. */
export interface Launch {
  readonly uid?: number;
  readonly gid?: number;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface Binaries {
  readonly major: number;
  readonly folder: string;
  readonly launch: Launch;
  /** Changes when they are replaced, or an extension is installed. */
  readonly identity: readonly unknown[];
}

/** Where the packages of Debian, Red Hat, SUSE, Alpine, Homebrew and Postgres.app put them. */
const packageFolders = (major: number): string[] => [
  `/usr/lib/postgresql/${major}/bin`,
  `/usr/pgsql-${major}/bin`,
  `/usr/lib/postgresql${major}/bin`,
  `/usr/libexec/postgresql${major}`,
  ...['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew'].map((brew) => `${brew}/opt/postgresql@${major}/bin`),
  `/Applications/Postgres.app/Contents/Versions/${major}/bin`,
];

/** PostgreSQL refuses to run as root. Unlike `postgres`, the user `nobody` can reach no real cluster. */
function launchHere(): Launch {
  const { PATH, LD_LIBRARY_PATH, DYLD_LIBRARY_PATH } = process.env;
  // The schema can read this environment, so it gets no secret.
  const launch = { cwd: '/', env: { PATH, LD_LIBRARY_PATH, DYLD_LIBRARY_PATH, LC_ALL: 'C', TZ: 'UTC' } };
  if (process.getuid?.() !== 0) return launch;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { ...launch, uid: id('-u'), gid: id('-g') };
}

export const outputOf = async (program: string, args: readonly string[], launch: Launch): Promise<string> =>
  (await promisify(execFile)(program, args, launch)).stdout.trim();

/** The PATH comes first, so that it can choose between two builds of one version. */
async function* candidates(major: number, launch: Launch): AsyncGenerator<string> {
  yield* (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  yield* packageFolders(major);
  yield* await outputOf('pg_config', ['--bindir'], launch).then(
    (folder) => [folder],
    () => [],
  );
}

async function extensionFiles(folder: string, launch: Launch): Promise<string[]> {
  const share = await outputOf(join(folder, 'pg_config'), ['--sharedir'], launch).catch(() => join(folder, '../share'));
  return existsSync(join(share, 'extension')) ? readdirSync(join(share, 'extension')) : [];
}

function installCommand(major: number): string {
  if (process.platform === 'darwin') return `"brew install postgresql@${major}"`;
  if (existsSync('/etc/redhat-release'))
    return `"sudo dnf install postgresql${major}-server postgresql${major}-contrib", from yum.postgresql.org`;
  if (existsSync('/etc/alpine-release')) return `"apk add postgresql${major} postgresql${major}-contrib"`;
  if (!existsSync('/etc/debian_version')) return `"conda install -c conda-forge postgresql=${major}"`;
  const repository =
    'sudo apt-get install -y postgresql-common && sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y';
  return `"${repository} && sudo apt-get install -y postgresql-${major}"`;
}

/** The server programs of this major version, or else sentences that say why there are none, and what to do. */
export async function findBinaries(major: number): Promise<Binaries | string> {
  if (process.platform === 'win32')
    return 'planlock starts no server on Windows. Use WSL, or a server of your own with "url" and "scratch: true".';
  const launch = launchHere();
  const broken = new Set<string>();
  for await (const candidate of candidates(major, launch)) {
    if (!existsSync(join(candidate, 'postgres'))) continue;
    const program = realpathSync(join(candidate, 'postgres'));
    const folder = dirname(program);
    if (!existsSync(join(folder, 'initdb'))) continue;
    try {
      const version = await outputOf(program, ['--version'], launch);
      if (Number(/\) (\d+)/.exec(version)?.[1]) !== major) continue;
      const identity = [program, version, statSync(program).size, await extensionFiles(folder, launch)];
      return { major, folder, launch, identity };
    } catch (error) {
      const isHidden = launch.uid !== undefined && (error as NodeJS.ErrnoException).code === 'EACCES';
      const reason = isHidden
        ? 'PostgreSQL refuses to run as root, and the user "nobody" may not read that folder'
        : messageOf(error).trim().split('\n').at(-1);
      broken.add(` ${program} does not run: ${reason}.`);
    }
  }
  return `It is not installed.${[...broken].join('')} Install it with ${installCommand(major)}, or put its programs on the PATH.`;
}
