import type { ImpactReport } from '../../impact/impact-report.js';
import { impactHtml } from '../html/impact-page.js';
import type { Format } from '../render.js';
import type { TextOptions } from '../text.js';
import { impactGithub, impactJunit } from './impact-ci.js';
import { impactMarkdown, impactText } from './impact-text.js';

function impactJson({ failures, ...report }: ImpactReport): string {
  const brief = failures.map(({ id, variant, status, message, position }) => ({
    id,
    variant,
    status,
    message,
    position,
  }));
  return `${JSON.stringify({ format: 'planlock impact', version: 1, ...report, failures: brief }, undefined, 2)}\n`;
}

const RENDERERS: Record<Format, (report: ImpactReport, options: TextOptions) => string> = {
  text: impactText,
  json: impactJson,
  junit: impactJunit,
  github: impactGithub,
  markdown: impactMarkdown,
  html: impactHtml,
};

export const renderImpact = (report: ImpactReport, format: Format, options: TextOptions): string =>
  RENDERERS[format](report, options);
