export { decodeLink, encodeLink } from '../../scenario/link';
export { parseScenarioFile } from '../../scenario/scenario-file';
