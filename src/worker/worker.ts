import { expose } from 'comlink';
import { Session } from './session';

expose(new Session());
