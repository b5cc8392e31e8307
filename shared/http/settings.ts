import { setting } from '../config/configuration.ts';
import { text } from '../config/values.ts';

/** Who a request without `user.name` acts as. */
export const anonymousUser = setting('hadoop.http.staticuser.user', text, 'dr.who');
