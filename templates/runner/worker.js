import { serve } from "{% static module %}";

serve({{ setup|safe }});
