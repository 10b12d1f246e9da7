import { testHostsOfManual } from '../support/manual';
import { Project } from '../support/project';

testHostsOfManual(() => Project.linked());
