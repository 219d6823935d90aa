import { resolve } from 'node:path';
import { InputError } from '../../src/base/errors.js';
import { nearestWith } from '../init/repository.js';
import type { ExitCode, Report } from '../model/report.js';
import { FORMATS, renderReport, type Format, type RenderOptions } from '../report/render.js';
import { relativePath } from '../suite/paths.js';
import { FLAGS, formatFlag, listFlag, switchFlag, type Flag, type FlagValues } from './flags.js';
import { emit, usesColor, type Io } from './io.js';

interface Destination {
  readonly format: Format;
  /** Absent means stdout. */
  readonly output: string | undefined;
}

function destinationIn(text: string): Destination | undefined {
  const format = FORMATS.find((name) => text.startsWith(`${name}=`));
  const output = text.slice(text.indexOf('=') + 1);
  return format && output ? { format, output } : undefined;
}

const alsoFlag: Flag<Destination[]> = {
  ...listFlag('--also <format=file>', 'also write the report in this format to this file'),
  read: (given) =>
    given.map((text) => {
      const destination = destinationIn(text);
      if (destination) return destination;
      throw new InputError(`--also takes a format and a file, such as html=report.html; not "${text}".`);
    }),
  writes(text) {
    const file = destinationIn(text)?.output;
    return file === undefined ? undefined : { file, holds: 'report' };
  },
};

/** The flags that `emitReport` reads. */
export const REPORT_FLAGS = {
  format: formatFlag(FORMATS),
  output: FLAGS.reportOutput,
  also: alsoFlag,
  verbose: switchFlag('--verbose', 'show every case, with whole diffs'),
};

type ReportFlags = FlagValues<typeof REPORT_FLAGS>;

const wants = (flags: ReportFlags, wanted: Format): boolean =>
  [flags, ...flags.also].some(({ format }) => format === wanted);

/** The page shows every plan and trace, which a run keeps only on request. */
export const wantsPage = (flags: ReportFlags): boolean => wants(flags, 'html');

/** JSON holds the traces of what did not pass, as `merge` may yet make a page of it. */
export const wantsTraces = (flags: ReportFlags): boolean => wantsPage(flags) || wants(flags, 'json');

function pathPrefixOf({ cwd, env }: Io): string {
  return relativePath(resolve(cwd, env.GITHUB_WORKSPACE || (nearestWith('.git', cwd) ?? cwd)), cwd);
}

/** Renders a report of any kind to each place that the flags name. */
export async function emitEach(
  render: (format: Format, options: RenderOptions) => Promise<string>,
  flags: ReportFlags,
  io: Io,
): Promise<void> {
  for (const { format, output } of [flags, ...flags.also]) {
    const pathPrefix = format === 'github' ? pathPrefixOf(io) : undefined;
    emit(io, await render(format, { color: usesColor(io, output), verbose: flags.verbose, pathPrefix }), output);
  }
}

export async function emitReport(report: Report, flags: ReportFlags, io: Io): Promise<ExitCode> {
  await emitEach((format, options) => renderReport(report, format, options), flags, io);
  return report.exitCode;
}
